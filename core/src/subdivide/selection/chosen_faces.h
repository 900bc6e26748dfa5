#pragma once

#include "subdivide/selection/smooth_regions.h"

namespace tessera::inline subdivision {

/// Throws OptionError or LimitError.
void validate(const Selection& selection);

/// What a selection comes to on a surface, and in its coordinates.
struct ChosenFaces {
    /// One touch of the brush, on a surface with that normal.
    struct Dab {
        glm::vec3 centre;
        glm::vec3 normal;
        float radius;
        bool erases;
    };

    /// For each face, before the dabs.
    std::vector<bool> isChosen;
    std::vector<Dab> dabs;
    /// Parts of chosen faces that are left out, each with the spacing of the samples around it.
    std::vector<FaceSample> holes;
    /// The places that picked regions, unless the selection is inverted.
    std::vector<FaceSample> picks;
};

ChosenFaces chooseFaces(const SmoothRegions& regions, const Selection& selection, const JobControl& job);

/// The outside of a solid, as FaceSet::Outside has it. Lengths are the surface's.
struct OutsideRule {
    double spacing = 0;
    /// To another piece, within which that counts as a wall.
    double gap = 0;
    double leastWidth = 0;
};

/// Leaves out the rest. A region that was picked may be narrow, and if it was picked inside, it stays whole.
void keepOutside(const SmoothRegions& regions, const OutsideRule& rule, ChosenFaces& chosen, const JobControl& job);

} // namespace tessera::inline subdivision
