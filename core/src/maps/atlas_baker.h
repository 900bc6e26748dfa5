#pragma once

#include "maps/atlas_layout.h"
#include "maps/projection.h"

namespace tessera::inline maps {

/// The projection that a coarse mesh is in.
struct PartLink {
    const Projection* projection = nullptr;
    /// The number that its first triangle has there.
    std::uint32_t firstTriangle = 0;
};

/// Where the texels of one coarse mesh come from.
struct TexelSource {
    PartLink ofShape;
    /// It has no projection if only normals are baked.
    PartLink ofLook;
};

struct Texel {
    glm::u8vec4 color;
    glm::u8vec3 normal;
    glm::u8vec3 finish;
    glm::u8vec3 emission;
};

struct BakedAtlas {
    /// With the gutters filled.
    Image<Texel> texels;
    /// What an emission of 255 stands for.
    float brightest = 1;
    /// Of one of the texels, before it was rounded.
    Look anyLook;
    std::size_t covered = 0;
    std::size_t missed = 0;
    /// The share of the surface whose texels another place has too.
    double overlap = 0;
};

/// There is a source for each mesh of the layout, and each mesh has normals and tangents.
BakedAtlas bakeAtlas(const AtlasLayout& layout, std::span<const TexelSource> sources, int size, float brightest,
                     const JobControl& job);

} // namespace tessera::inline maps
