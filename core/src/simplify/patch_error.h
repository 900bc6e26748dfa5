#pragma once

#include "simplify/samples.h"

namespace tessera::inline simplifying {

/// Measures the faces that an edit adds against the samples of those that it removes, and against the input.
class PatchError {
public:
    /// The samples must outlive this. It spends no time looking for distances below `negligible`.
    PatchError(const Samples& samples, float negligible) : m_all(samples), m_negligible(std::max(negligible, 1e-6F)) {}

    struct Score {
        float largest = 0;
        /// Of the distances to the eighth power, in a unit that the first measurement of the patch sets. It falls as
        /// any large one does, where `largest` heeds only one.
        float sum = 0;
    };

    /// Takes the samples of the edit's removed faces. What follows is for edits that remove the same.
    void prepare(const Edit& edit);
    /// A quick estimate, in a few poses and at the points that verify() has found to be furthest. It may end early once
    /// the largest distance is known to pass `enough`.
    Score measure(const Edit& edit, float enough = HUGE_VALF);
    /// Returns the largest distance, looked for in every pose and all over the added faces.
    float verify(const Edit& edit);
    /// Moves the edit's vertex to lower the score, in up to that many steps, and returns the new score.
    Score improve(Edit& edit, int steps);

    /// Whether the patch changes its shape in any pose.
    [[nodiscard]] bool bends() const { return m_poses.size() > 1; }

    /// For the edit that was verified last.
    struct Assignment {
        std::vector<Index> samples;
        /// For each of those, one of the added faces.
        std::vector<std::uint8_t> faces;
        /// For each added face.
        std::vector<float> errors;
    };
    [[nodiscard]] Assignment assignment(const Edit& edit);

private:
    /// Four samples side by side.
    struct Block {
        Four x;
        Four y;
        Four z;
    };
    /// How a distance changes as the vertex moves.
    struct Residual {
        glm::vec3 gradient;
        float distance;
    };

    /// On one of the added faces, in one of the poses.
    struct Point {
        std::size_t face;
        glm::vec3 weights;
        std::size_t pose;
    };

    void findMovingPoses(const Edit& edit);
    void choosePoses(const Edit& edit);
    void addPose(std::size_t pose);
    void addWorstPoses(const Edit& edit);
    [[nodiscard]] glm::mat3 cornersIn(std::size_t pose, const EditFace& face, const Edit& edit) const;
    float findNearestFaces(std::size_t index, const Edit& edit);
    void compareLooks(const EditFace& face, const glm::mat3& corners, const Edit& edit);
    void addSamples(std::size_t index, const Edit& edit, Score& score);
    TriangleTree::Nearest nearestOnInput(const glm::dvec3& position, const Point& point, const Edit& edit,
                                         double enough);
    void findFurthestPoint(std::size_t face, std::size_t pose, const Edit& edit, double enough);
    void addPoint(const Point& point, const Edit& edit, Score& score);
    [[nodiscard]] glm::vec3 stepFor(const Score& score) const;

    const Samples& m_all;
    float m_negligible;
    std::vector<Index> m_samples;
    std::size_t m_blocks = 0;
    /// Those in which any of the patch is not at rest, and those that are measured.
    std::vector<std::size_t> m_movingPoses;
    std::vector<std::size_t> m_poses;
    /// `m_blocks` for each of those poses, and for each channel with the member last.
    std::vector<Block> m_positions;
    std::vector<Four> m_values;
    std::vector<Point> m_points;
    float m_unit = 0;
    std::uint32_t m_nearInput = 0;

    std::vector<EditableMesh::WedgeOrigin> m_wedges;
    /// For each block: the squared difference in looks from one face, and the least squared error with its face.
    std::vector<Four> m_looks;
    std::vector<Four> m_least;
    std::vector<Four> m_nearest;
    /// Over all poses.
    std::vector<Four> m_worst;
    /// For each added face, from its points.
    std::vector<float> m_faceErrors;
    bool m_wantsResiduals = false;
    std::vector<Residual> m_residuals;
};

} // namespace tessera::inline simplifying
