#pragma once

#include <tessera/diagnostic.h>
#include <tessera/job.h>
#include <tessera/model.h>

// Link with Tessera::occlusion.

namespace tessera {

/// What casts a shadow on a part.
enum class OcclusionScope {
    Model,
    /// Only the part itself, with those of the same node that it shares a vertex with.
    Part,
};

struct OcclusionOptions {
    /// For each vertex or texel. They start from all over the surface around it.
    int rays = 256;
    /// Anything further away casts no shadow.
    std::optional<double> distance;
    /// The pose to bake in: a moment of one of the model's clips, or with −1 the bind pose.
    int clip = -1;
    double seconds = 0;

    /// 0 darkens nothing, and 1 is the true occlusion.
    double strength = 1;
    /// An endless floor under the model's lowest point, in the clip if there is one, casts a shadow too.
    bool ground = false;
    /// Parts that neither cast nor receive, as chooseParts() takes them.
    std::vector<std::string> ignore;
    /// For refine(): in place of the level, add triangles until interpolated occlusion is no more wrong than this.
    std::optional<double> maxError;

    /// Bake to images with this side. Only meshes without texture coordinates then get vertex colours.
    std::optional<int> textureSize;
    /// Lay those on as the base images are, even where another set of coordinates would overlap less.
    bool followsBaseImage = false;
    /// Bake all the clips, as a mean and at most this many morph targets of the colours.
    std::optional<int> motionTargets;

    OcclusionScope scope = OcclusionScope::Model;
    /// A set of texture coordinates from unwrap(). All the meshes that have it then share one image.
    std::optional<int> texCoordSet;

    bool operator==(const OcclusionOptions&) const = default;
};

/// Multiplies each vertex's colour, white if it has none, by the cosine-weighted fraction of the sky that is open,
/// fitted over the visible surface around it. A shape that is placed several times gets the mean.
/// It is traceOcclusion() and then applyOcclusion(). Throws OptionError.
void bakeOcclusion(Model& model, const OcclusionOptions& options = {}, const JobControl& job = {});

/// A bake at full strength that is not yet in its model. Every value is the fraction of the sky that is open.
struct Occlusion {
    struct OfPrimitive {
        /// For each vertex. Empty if the primitive has an image, or is ignored or hidden.
        Buffer<float> open;
        /// In motion: what is added to that, times the shape's weights.
        std::vector<Buffer<float>> targets;
        int image = -1;
    };
    struct Map {
        /// 255 is open.
        Image<std::uint8_t> open;
        /// Without one, it is laid on as the base colour's image is.
        std::optional<int> texCoordSet;

        /// Returns how it is laid on a primitive with that material, as a map without an image.
        [[nodiscard]] TextureMap mappingFor(const Material& material) const;
    };
    struct Motion {
        std::vector<float> restWeights;
        /// The weights in each clip. Their `node` means nothing.
        std::vector<Channel> ofClips;
    };

    /// For each primitive of each shape in turn.
    std::vector<OfPrimitive> primitives;
    std::vector<Map> images;
    /// For each shape, or empty if nothing moves. A shape without targets has no weights.
    std::vector<Motion> motions;
    /// In motion: the root-mean-square error at the vertices, in frames that were not baked.
    std::optional<double> motionError;
    Diagnostics warnings;
};

/// Traces the rays and returns the bake, without changing the model. This is the slow half of bakeOcclusion(), and it
/// ignores the strength. Throws OptionError if the model or the options are not valid.
[[nodiscard]] Occlusion traceOcclusion(const Model& model, const OcclusionOptions& options = {},
                                       const JobControl& job = {});

/// Puts a bake from traceOcclusion() into the model's colours, images or morph targets, at a strength from 0 to 1.
/// Throws OptionError if the bake is of another model.
void applyOcclusion(Model& model, const Occlusion& occlusion, double strength = 1);

/// Returns the open fraction of the sky for each vertex of each primitive, at that moment of a clip, or with clip −1 at
/// rest. Throws OptionError if the bake is of another model, or there is no such clip.
[[nodiscard]] std::vector<Buffer<float>> occlusionAt(const Model& model, const Occlusion& occlusion, int clip = -1,
                                                     double seconds = 0);

} // namespace tessera
