#pragma once

#include "maps/atlas_baker.h"
#include "maps/map_baker.h"

#include <deque>

namespace tessera::inline maps {

/// Gives each coarse part a projection onto the fine parts that belong to it.
class Pairing {
public:
    /// The fine model and the textures must outlive it. `frame` is the one that the coarse parts were placed in.
    Pairing(const Model& coarse, std::span<const PlacedPart> parts, const Model& fine, FineModel relation,
            const glm::dmat4& frame, Textures& textures, const JobControl& job);

    /// For each coarse part.
    std::vector<PartLink> links;

private:
    std::deque<FineSurface> m_surfaces;
    std::deque<Projection> m_projections;
};

} // namespace tessera::inline maps
