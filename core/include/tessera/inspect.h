#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

// What `tessera info` tells. Each function throws OptionError for a model that is not valid.

namespace tessera {

struct ModelSummary {
    /// Each shape counts once, however often it is placed.
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
    /// The nodes that are a joint of any skin, rising.
    std::vector<int> joints;
    std::size_t morphTargets = 0;
    /// The most that any vertex has.
    std::size_t maxInfluences = 0;
};

/// Returns the counts of what a model holds. It reads no vertex, so it is cheap enough for every frame. Throws
/// OptionError if the model is not valid.
[[nodiscard]] ModelSummary summarize(const Model& model);

/// Returns the length of the model's longest edge as the nodes scale it, which is how SubdivideOptions::maxEdge is
/// measured. Throws OptionError if the model is not valid.
[[nodiscard]] double longestEdge(const Model& model);

/// Returns the longest side of the box around the shapes' own boxes, as they are placed at rest. Default tolerances are
/// fractions of this. Throws OptionError if the model is not valid.
[[nodiscard]] double longestSide(const Model& model);

/// Returns all three sides of that box.
[[nodiscard]] glm::dvec3 sizeAtRest(const Model& model);

/// The model at rest and without its hidden nodes, as a printer would take it.
struct Solid {
    /// Whether every edge has as many faces running one way along it as the other. Vertices in one place count as one.
    bool isClosed = false;
    /// Of the box round its triangles.
    glm::dvec3 size{0};
    /// It means nothing unless the model is closed, and is below 0 if that is inside out.
    double volume = 0;
};

/// Returns whether the model is closed, and its size and volume. Throws OptionError if the model is not valid.
[[nodiscard]] Solid measureSolid(const Model& model, const JobControl& job = {});

/// Returns how many pairs of triangles pass through each other at rest, without the hidden nodes. Those that only touch
/// or lie in one plane do not. Returns nothing if the model shows more than defaultMaxTriangles, or if a triangle lies
/// near hundreds of others on average. Throws OptionError if the model is not valid.
[[nodiscard]] std::optional<std::uint64_t> countCrossings(const Model& model, const JobControl& job = {});

/// A primitive that has triangles.
struct Part {
    std::size_t shape = 0;
    std::size_t primitive = 0;
    /// That of the first node that places it, or else its shape's. Like the material's, it may be empty.
    std::string name;
    std::string material;
    std::uint64_t triangles = 0;
    /// For chooseParts(): one that matches no other part.
    std::string pattern;
};

/// Returns a part for each primitive that has triangles, in the order that chooseParts() uses. Throws OptionError if
/// the model is not valid.
[[nodiscard]] std::vector<Part> listParts(const Model& model);

/// Returns, for each of listParts(), whether it matches one of `only`, if there are any, and none of `except`. A
/// pattern is compared with the names of the part's nodes, shape and material, in any letter case; `*` stands for any
/// text and `?` for one character. "#3" is the third part. Throws OptionError, which lists the names, if a pattern
/// matches nothing.
[[nodiscard]] std::vector<bool> chooseParts(const Model& model, std::span<const std::string> only,
                                            std::span<const std::string> except);

/// The edges of one primitive that do not join exactly two triangles, as pairs of its vertices.
struct EdgeFaults {
    std::size_t shape = 0;
    std::size_t primitive = 0;
    Buffer<glm::uvec2> open;
    Buffer<glm::uvec2> nonManifold;
};

/// Returns the open and non-manifold edges of each primitive that has any. Vertices of equal position and influences
/// count as one, also in different meshes, so a seam is no fault. An edge is listed once, and triangles that this
/// collapses are left out. Throws OptionError if the model is not valid.
[[nodiscard]] std::vector<EdgeFaults> findEdgeFaults(const Model& model, const JobControl& job = {});

/// Returns how many levels of detail the model's nodes have, which is 1 if none has a Node::lod.
[[nodiscard]] int countLevels(const Model& model);

/// Returns the model with one level of detail alone, from 0 for the finest. A part with fewer levels gives its
/// coarsest. The nodes and shapes of the others stay, empty. Throws OptionError if the model is not valid.
[[nodiscard]] Model atLevel(Model model, int level);

} // namespace tessera
