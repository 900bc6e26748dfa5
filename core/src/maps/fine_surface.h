#pragma once

#include "bake/placed_parts.h"
#include "bake/sample_point.h"
#include "maps/texture_sampler.h"
#include "mesh/triangle_tree.h"

namespace tessera::inline maps {

/// What a material comes to at one place, in linear values.
struct Look {
    /// A cut-out's alpha is shifted so that it is cut at a half.
    glm::vec4 color{0};
    /// Occlusion, roughness and metalness, as glTF packs them.
    glm::vec3 finish{0};
    glm::vec3 emission{0};
};

/// The parts that some texels are baked from. Any thread may ask.
class FineSurface {
public:
    /// There must be a triangle. The model and the textures must outlive it.
    FineSurface(const Model& model, std::vector<PlacedPart> placed, Textures& textures, const JobControl& job);
    FineSurface(const FineSurface&) = delete;
    FineSurface& operator=(const FineSurface&) = delete;

    // `area` is that of the sample, on the surface.
    [[nodiscard]] Look lookAt(const SamplePoint& point, float area) const;
    /// With any normal map.
    [[nodiscard]] glm::vec3 normalAt(const SamplePoint& point, float area) const;

    const std::vector<PlacedPart> parts;
    const JoinedMeshes joined;
    const TriangleTree tree;

private:
    struct Map {
        const Texture* texture = nullptr;
        const TextureMap* mapping = nullptr;
        std::span<const glm::vec2> texCoords;
    };
    struct Shader {
        const Mesh* mesh;
        const Material* material;
        std::span<const glm::vec3> normals;
        std::span<const glm::vec4> tangents;
        const Attribute* colors;
        Map color, finish, normal, occlusion, bakedOcclusion, emission;
    };
    struct Sample {
        const Shader& shader;
        glm::uvec3 corners;
        glm::vec3 weights;
        float area;

        template <class Value>
        [[nodiscard]] Value blend(std::span<const Value> values) const
        {
            return values[corners.x] * weights.x + values[corners.y] * weights.y + values[corners.z] * weights.z;
        }
        /// White without an image.
        [[nodiscard]] glm::vec4 read(const Map& map) const;
    };

    [[nodiscard]] Sample sampleAt(const SamplePoint& point, float area) const;

    /// For each part.
    std::vector<Shader> m_shaders;
};

} // namespace tessera::inline maps
