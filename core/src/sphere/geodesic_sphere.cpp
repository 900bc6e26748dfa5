// Spheres made by dividing a polyhedron. Vertices are numbered corners first, then the inside of each edge, then the
// inside of each face row by row, so that every index is arithmetic.

#include "base/parallel.h"
#include "sphere/construction.h"
#include "sphere/face_pattern.h"
#include "sphere/polyhedron.h"

#include <numeric>

namespace tessera::inline spheres {
namespace {

class GeodesicSphere final : public NestedConstruction {
public:
    GeodesicSphere(const SphereOptions& options, const JobControl& job)
        : m_solid(polyhedron(options.base)), m_n(std::size_t(options.frequency)), m_pattern(options, job)
    {
    }

    [[nodiscard]] std::size_t vertexCount() const override { return m_solid.faces.size() * m_n * m_n / 2 + 2; }

    [[nodiscard]] TriangleExtremes measure(const JobControl& job) const override
    {
        std::vector<TriangleExtremes> rows(m_n);
        const auto measureRow = [&](std::size_t row) {
            TriangleExtremes extremes;
            for (std::size_t column = 0; column <= row; ++column) {
                const glm::dvec3& top = m_pattern.at(row, column);
                const glm::dvec3& right = m_pattern.at(row + 1, column + 1);
                extremes.add(top, m_pattern.at(row + 1, column), right);
                if (column < row)
                    extremes.add(top, right, m_pattern.at(row, column + 1));
            }
            rows[row] = extremes;
        };
        parallelForEach(m_n, job, measureRow, rowsPerChunk());
        for (const TriangleExtremes& row : rows)
            rows[0].merge(row);
        return rows[0];
    }

    void writeVertices(double scale, std::span<glm::vec3> positions, std::span<glm::vec3> normals,
                       const JobControl& job) const override
    {
        forEachVertex(job, [&](std::size_t vertex, const glm::dmat3& rotation, std::size_t row, std::size_t column) {
            const glm::dvec3 direction = rotation * m_pattern.at(row, column);
            const glm::vec3 normal = normals[vertex] = direction;
            positions[vertex] = scale == 1 ? normal : glm::vec3(direction * scale);
        });
    }

    void writeCoarsePositions(double scale, std::span<glm::vec4> positions, const JobControl& job) const override
    {
        forEachVertex(job, [&](std::size_t vertex, const glm::dmat3& rotation, std::size_t row, std::size_t column) {
            const GridParents parents = gridParents(row, column);
            const glm::dvec3 sum =
                m_pattern.at(parents.rowA, parents.columnA) + m_pattern.at(parents.rowB, parents.columnB);
            positions[vertex] = {rotation * sum * (scale / 2), (row | column) % 2 == 0};
        });
    }

    void writeTriangles(std::span<glm::uvec3> triangles, const JobControl& job) const override
    {
        // Column by column across a band of rows, so that a vertex is still in the cache when it is used again.
        constexpr std::size_t bandRows = 12;
        const std::size_t bands = chunkCount(m_n, bandRows);
        parallelFor(m_solid.faces.size() * bands, 1 + rowsPerChunk() / bandRows, job,
                    [&](std::size_t begin, std::size_t end) {
                        std::array<std::vector<std::uint32_t>, bandRows + 1> rows;
                        for (std::size_t band = begin; band < end; ++band) {
                            const std::size_t face = band / bands;
                            const std::size_t top = band % bands * bandRows;
                            const std::size_t height = std::min(bandRows, m_n - top);
                            for (std::size_t row = 0; row <= height; ++row)
                                numberRow(face, top + row, rows[row]);
                            glm::uvec3* out = &triangles[face * m_n * m_n + top * top];
                            for (std::size_t column = 0; column < top + height; ++column) {
                                std::size_t row = std::max(column, top) - top;
                                const std::uint32_t* upper = &rows[row][column];
                                if (column >= top) {
                                    const std::uint32_t* lower = &rows[++row][column];
                                    *out++ = {upper[0], lower[0], lower[1]};
                                    upper = lower;
                                }
                                for (glm::uvec2 above(upper[0], upper[1]); row < height;) {
                                    const std::uint32_t* lower = &rows[++row][column];
                                    const glm::uvec2 below(lower[0], lower[1]);
                                    *out++ = {above.x, below.y, above.y};
                                    *out++ = {above.x, below.x, below.y};
                                    above = below;
                                }
                            }
                        }
                    });
    }

private:
    [[nodiscard]] std::size_t rowsPerChunk() const { return 32768 / m_n + 1; }

    /// The vertex in column 1 of a row between 1 and n − 1.
    [[nodiscard]] std::size_t firstInside(std::size_t face, std::size_t row) const
    {
        return m_solid.corners.size() + m_solid.edgeCount * (m_n - 1) + face * ((m_n - 1) * (m_n - 2) / 2) +
               (row - 1) * (row - 2) / 2;
    }

    void numberRow(std::size_t faceIndex, std::size_t row, std::vector<std::uint32_t>& vertices) const
    {
        const Polyhedron::Face& face = m_solid.faces[faceIndex];
        vertices.resize(row + 1);
        if (row == m_n) {
            for (std::size_t column = 0; column <= row; ++column)
                vertices[column] = m_solid.vertexOnEdge(face, 1, column, m_n);
            return;
        }
        std::iota(vertices.begin() + 1, vertices.end(), std::uint32_t(firstInside(faceIndex, row)));
        vertices.front() = m_solid.vertexOnEdge(face, 0, row, m_n);
        vertices.back() = m_solid.vertexOnEdge(face, 2, m_n - row, m_n);
    }

    /// Calls visit(vertex, rotation, row, column) with a place in the pattern for every vertex.
    template <class Visit>
    void forEachVertex(const JobControl& job, const Visit& visit) const
    {
        for (const Polyhedron::Face& face : m_solid.faces) {
            for (std::size_t step = 0; step < m_n; ++step) {
                const std::size_t rows[] = {step, m_n, m_n - step};
                const std::size_t columns[] = {0, step, m_n - step};
                for (std::size_t edge = 0; edge < 3; ++edge) {
                    if (step == 0 || face.halfEdges[edge].forward)
                        visit(m_solid.vertexOnEdge(face, edge, step, m_n), face.fromFirst, rows[edge], columns[edge]);
                }
            }
        }
        const auto visitRow = [&](std::size_t strip) {
            const std::size_t row = strip % m_n;
            const glm::dmat3 rotation = m_solid.faces[strip / m_n].fromFirst;
            const std::size_t first = firstInside(strip / m_n, row);
            for (std::size_t column = 1; column < row; ++column)
                visit(first + column - 1, rotation, row, column);
        };
        parallelForEach(m_solid.faces.size() * m_n, job, visitRow, rowsPerChunk());
    }

    const Polyhedron& m_solid;
    std::size_t m_n;
    FacePattern m_pattern;
};

} // namespace

std::unique_ptr<NestedConstruction> makeGeodesicSphere(const SphereOptions& options, const JobControl& job)
{
    return std::make_unique<GeodesicSphere>(options, job);
}

} // namespace tessera::inline spheres
