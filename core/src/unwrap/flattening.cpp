#include "unwrap/flattening.h"

#include <Eigen/SparseCholesky>

namespace tessera::inline unwrapping {
namespace {

glm::dmat2 jacobianOf(const Flattening::Face& face, std::span<const glm::dvec2> places)
{
    const glm::dvec2& origin = places[face.vertices.x];
    return glm::outerProduct(places[face.vertices.y] - origin, face.shape->gradients[1]) +
           glm::outerProduct(places[face.vertices.z] - origin, face.shape->gradients[2]);
}

/// Its length is the mean of the singular values, and its direction that of the nearest rotation.
glm::dvec2 similarityOf(const glm::dmat2& jacobian)
{
    return glm::dvec2(jacobian[0].x + jacobian[1].y, jacobian[0].y - jacobian[1].x) / 2.0;
}

} // namespace

FlatTriangle::FlatTriangle(const glm::dmat3& inSpace)
{
    const auto sideAfter = [&](int k) { return inSpace[(k + 1) % 3] - inSpace[k]; };
    const int first = std::ranges::max(std::array{0, 1, 2}, {}, [&](int k) { return glm::length(sideAfter(k)); });
    const double base = std::max(glm::length(sideAfter(first)), 1e-7);
    const double height = std::max(glm::length(glm::cross(sideAfter(0), sideAfter(1))) / base, 1e-5 * base);
    corners[first] = {0, 0};
    corners[(first + 1) % 3] = {base, 0};
    corners[(first + 2) % 3] = {-glm::dot(sideAfter(first), sideAfter((first + 2) % 3)) / base, height};
    area = base * height / 2;
    for (int k = 0; k < 3; ++k) {
        const glm::dvec2 opposite = corners[(k + 2) % 3] - corners[(k + 1) % 3];
        gradients[k] = glm::dvec2(-opposite.y, opposite.x) / (2 * area);
    }
}

Flattening::Stretch Flattening::stretch() const
{
    double area = 0;
    double flatArea = 0;
    double sum = 0;
    double worst = 1;
    for (const Face& face : faces) {
        const glm::dmat2 jacobian = jacobianOf(face, places);
        const double mean = glm::length(similarityOf(jacobian));
        const double determinant = glm::determinant(jacobian);
        const double larger = mean + std::sqrt(std::max(mean * mean - determinant, 0.0));
        const double smaller = determinant / larger;
        worst = smaller > 0 ? std::max({worst, larger, 1 / smaller}) : HUGE_VAL;
        area += face.shape->area;
        flatArea += face.shape->area * std::abs(determinant);
        sum += face.shape->area * (1 / (larger * larger) + (smaller > 0.25 ? 1 / (smaller * smaller) : 16)) / 2;
    }
    return {std::sqrt(sum * flatArea) / area, worst};
}

// As rigid as possible (Liu et al., "A Local/Global Approach to Mesh Parameterization", 2008).
void Flattening::relax(const std::function<bool(int step)>& isDone)
{
    // A small face counts for more than its area, or it would be the one that is turned over.
    double meanArea = 0;
    for (const Face& face : faces)
        meanArea += face.shape->area / double(faces.size());
    const auto weightOf = [&](const Face& face) { return std::sqrt(face.shape->area * meanArea); };

    // The first vertex holds the others in place.
    std::vector<Eigen::Triplet<double>> entries = {{0, 0, 1}};
    entries.reserve(6 * faces.size() + 1);
    for (const Face& face : faces) {
        for (int pair = 0; pair < 9; ++pair) {
            const glm::ivec2 at(face.vertices[pair / 3], face.vertices[pair % 3]);
            if (at.x >= at.y)
                entries.emplace_back(at.x, at.y,
                                     weightOf(face) *
                                         glm::dot(face.shape->gradients[pair / 3], face.shape->gradients[pair % 3]));
        }
    }
    const auto count = Eigen::Index(places.size());
    Eigen::SparseMatrix<double> laplacian(count, count);
    laplacian.setFromTriplets(entries.begin(), entries.end());
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(laplacian);
    Eigen::MatrixX2d pulls(count, 2);
    for (int step = 1; solver.info() == Eigen::Success; ++step) {
        pulls.setZero();
        for (const Face& face : faces) {
            const glm::dvec2 similarity = similarityOf(jacobianOf(face, places));
            const glm::dvec2 turn = similarity * (weightOf(face) / std::max(glm::length(similarity), 1e-300));
            for (int k = 0; k < 3; ++k) {
                const glm::dvec2 pull = inFrameOf({turn.x, -turn.y}, face.shape->gradients[k]);
                pulls.row(face.vertices[k]) += Eigen::RowVector2d(pull.x, pull.y);
            }
        }
        const Eigen::MatrixX2d solved = solver.solve(pulls);
        for (Eigen::Index vertex = 0; vertex < count; ++vertex)
            places[vertex] = {solved(vertex, 0), solved(vertex, 1)};
        if (isDone(step))
            return;
    }
}

Outline Flattening::outline() const
{
    Outline sides;
    sides.reserve(border.size());
    for (const glm::uvec2& ends : border)
        sides.push_back({places[ends.x], places[ends.y]});
    return sides;
}

} // namespace tessera::inline unwrapping
