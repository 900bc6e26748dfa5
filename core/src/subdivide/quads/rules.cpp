#include "subdivide/quads/rules.h"

#include "base/parallel.h"
#include "subdivide/smoothing/sharp_rules.h"
#include "subdivide/wide_point.h"

#include <algorithm>
#include <numbers>

namespace tessera::inline subdivision {
namespace {

/// Calls visit(corners), whose length the compiler knows if all faces are quads.
template <class Visit>
void withCornersOf(const Net& net, std::size_t face, const Visit& visit)
{
    if (net.starts.empty())
        visit(std::span<const Net::Index, 4>(net.corners.data() + 4 * face, 4));
    else
        visit(net.cornersOf(face));
}

void findFacePoints(const Net& net, std::span<const glm::vec3> in, std::span<glm::vec3> out, const JobControl& job)
{
    glm::vec3* const points = out.data() + net.facePoint(0);
    parallelForEach(net.faceCount(), job, [&](std::size_t face) {
        withCornersOf(net, face, [&](auto corners) {
            // From the first corner, so that a flat face stays exactly flat.
            const glm::vec3 origin = in[corners[0]];
            glm::vec3 sum(0);
            for (std::size_t k = 1; k < corners.size(); ++k)
                sum += in[corners[k]] - origin;
            points[face] = origin + sum * (1 / float(corners.size()));
        });
    });
}

inline glm::vec3 middleOfEdge(const Net& net, std::span<const glm::vec3> in, std::size_t edge)
{
    const auto [start, end] = net.endsOf(edge);
    return (in[start] + in[end]) * 0.5F;
}

/// `out` has the face points. Knowing that all faces are quads spares a branch for each step through the net.
template <bool AreQuads>
void findEdgePoints(const Net& net, std::span<const glm::vec3> in, std::span<glm::vec3> out, std::size_t begin,
                    std::size_t end)
{
    const glm::vec3* const facePoints = out.data() + net.facePoint(0);
    glm::vec3* const edgePoints = out.data() + net.edgePoint(0);
    const Net::Index* const corners = net.corners.data();
    const auto faceOf = [&](Net::Index corner) { return AreQuads ? corner / 4 : net.faceOf(corner); };
    for (std::size_t edge = begin; edge < end; ++edge) {
        const auto [first, last] = net.halfEdges[edge];
        const Net::Index second = AreQuads ? (first & ~3U) | ((first + 1) & 3) : net.next(first);
        const WidePoint middle = (widen(in[corners[first]]) + widen(in[corners[second]])) * 0.5F;
        store(middle * 0.5F + (widen(facePoints[faceOf(first)]) + widen(facePoints[faceOf(last)])) * 0.25F,
              edgePoints[edge]);
    }
}

/// The sums are in a fixed order, so this is one task.
void findVertexPoints(const Net& net, std::span<const glm::vec3> in, std::span<glm::vec3> out)
{
    // They are summed where the points will be, as a buffer for them would add a tenth to the peak of memory.
    std::fill_n(out.begin(), net.vertices, glm::vec3(0));
    Buffer<float> valences(net.firstRegular, 0);
    const glm::vec3* const facePoints = out.data() + net.facePoint(0);
    for (std::size_t face = 0, faces = net.faceCount(); face < faces; ++face) {
        withCornersOf(net, face, [&, middle = widen(facePoints[face])](auto corners) {
            WidePoint next = widen(in[corners[0]]);
            for (std::size_t k = corners.size(); k-- > 0;) {
                const Net::Index vertex = corners[k];
                const WidePoint own = widen(in[vertex]);
                store(widen(out[vertex]) + ((next - own) + (middle - own)), out[vertex]);
                if (vertex < valences.size())
                    valences[vertex] += 1;
                next = own;
            }
        });
    }
    for (std::size_t vertex = 0; vertex < valences.size(); ++vertex)
        out[vertex] = in[vertex] + out[vertex] * (1 / std::max(valences[vertex] * valences[vertex], 1.0F));
    for (std::size_t vertex = valences.size(); vertex < net.vertices; ++vertex)
        out[vertex] = in[vertex] + out[vertex] * (1.0F / 16);
}

void followCreases(const Net& net, std::span<const glm::vec3> in, std::span<glm::vec3> out)
{
    std::vector<SharpSpoke> spokes;
    for (const auto& [edge, sharpness] : net.creases) {
        const auto [start, end] = net.endsOf(edge);
        spokes.insert(spokes.end(), {{start, end, sharpness}, {end, start, sharpness}});
    }
    for (const auto& [vertex, sharpness] : net.sharpVertices)
        spokes.push_back({vertex, vertex, sharpness});
    applySharpRules(std::move(spokes), in, out, Destination::NextLevel);
}

/// Offsets from a vertex, anticlockwise. Diagonal i is between spokes i and i + 1.
struct Ring {
    std::vector<glm::dvec3> spokes;
    std::vector<glm::dvec3> diagonals;
};

/// Halstead, Kass and DeRose, "Efficient, Fair Interpolation using Catmull-Clark Surfaces", 1993.
glm::dvec3 normalOfClosedRing(const Ring& ring)
{
    const auto& [spokes, diagonals] = ring;
    const std::size_t n = diagonals.size();
    if (n == 2)
        return glm::cross(spokes[0] - spokes[1], diagonals[0] - diagonals[1]);
    if (n == 4)
        return glm::cross(4.0 * (spokes[0] - spokes[2]) + diagonals[0] - diagonals[1] - diagonals[2] + diagonals[3],
                          4.0 * (spokes[1] - spokes[3]) + diagonals[0] + diagonals[1] - diagonals[2] - diagonals[3]);
    const double step = 2 * std::numbers::pi / double(n);
    const double ofSpoke = 1 + std::cos(step) + std::cos(step / 2) * std::sqrt(2 * (9 + std::cos(step)));
    const auto turn = [&](std::size_t steps) {
        return glm::dvec2(std::cos(step * double(steps)), std::sin(step * double(steps)));
    };
    glm::dmat2x3 tangents(0);
    for (std::size_t i = 0; i < n; ++i)
        tangents +=
            glm::outerProduct(spokes[i], ofSpoke * turn(i)) + glm::outerProduct(diagonals[i], turn(i) + turn(i + 1));
    return glm::cross(tangents[0], tangents[1]);
}

/// Between two hard edges (Biermann, Levin and Zorin, "Piecewise Smooth Subdivision Surfaces with Normal Control",
/// 2000).
glm::dvec3 normalOfOpenRing(const Ring& ring)
{
    const auto& [spokes, diagonals] = ring;
    const std::size_t n = diagonals.size();
    if (n == 1)
        return glm::cross(spokes[0], spokes[1]);
    const double step = std::numbers::pi / double(n);
    const auto sine = [&](std::size_t steps) { return std::sin(step * double(steps)); };
    glm::dvec3 across = (spokes[0] + spokes[n]) * (-(1 + std::cos(step)) * (1 + 2 * std::cos(step)) / sine(1));
    for (std::size_t i = 0; i < n; ++i)
        across += 4 * sine(i) * spokes[i] + (sine(i) + sine(i + 1)) * diagonals[i];
    return glm::cross(spokes[0] - spokes[n], across);
}

} // namespace

Buffer<glm::vec3> splitSmoothly(const Net& net, std::span<const glm::vec3> values, const JobControl& job)
{
    constexpr std::size_t edgesInATask = 16384;
    Buffer<glm::vec3> out(net.pointCount());
    findFacePoints(net, values, out, subJob(job, 0, 0.3));
    const auto runTask = [&](std::size_t task) {
        if (task == 0)
            return findVertexPoints(net, values, out);
        const std::size_t end = std::min(task * edgesInATask, net.halfEdges.size());
        if (net.starts.empty())
            findEdgePoints<true>(net, values, out, (task - 1) * edgesInATask, end);
        else
            findEdgePoints<false>(net, values, out, (task - 1) * edgesInATask, end);
    };
    parallelForEach(1 + chunkCount(net.halfEdges.size(), edgesInATask), subJob(job, 0.3, 1), runTask, 1);
    for (const auto& [edge, sharpness] : net.creases) {
        glm::vec3& point = out[net.edgePoint(edge)];
        point = sharpness >= 1 ? middleOfEdge(net, values, edge)
                               : glm::mix(point, middleOfEdge(net, values, edge), sharpness);
    }
    followCreases(net, values, out);
    return out;
}

Buffer<glm::vec3> splitFlatly(const Net& net, std::span<const glm::vec3> values, const JobControl& job)
{
    Buffer<glm::vec3> out(net.pointCount());
    std::ranges::copy(values, out.begin());
    findFacePoints(net, values, out, job);
    parallelForEach(net.halfEdges.size(), job,
                    [&](std::size_t edge) { out[net.edgePoint(edge)] = middleOfEdge(net, values, edge); });
    return out;
}

/// (n² vertex + 4 neighbours + diagonals) / n (n + 5).
Buffer<glm::vec3> limitPoints(const Net& net, std::span<const glm::vec3> values)
{
    Buffer<float> valences(values.size(), 0);
    Buffer<glm::vec3> out(values.size(), glm::vec3(0));
    for (Net::Index corner = 0; corner < net.corners.size(); ++corner) {
        const Net::Quad quad = net.quadAt(corner);
        for (std::size_t k = 0; k < 4; ++k) {
            const Net::Index vertex = quad[k];
            out[vertex] += 4.0F * (values[quad[(k + 1) % 4]] - values[vertex]) + (values[quad[k ^ 2]] - values[vertex]);
            valences[vertex] += 1;
        }
    }
    for (std::size_t vertex = 0; vertex < out.size(); ++vertex)
        out[vertex] = values[vertex] + out[vertex] / std::max(valences[vertex] * (valences[vertex] + 5), 1.0F);

    std::vector<SharpSpoke> spokes;
    for (const auto& [edge, sharpness] : net.creases) {
        for (const Net::Index end : net.endsOf(edge)) {
            if (const float left = sharpnessAfter(sharpness, 1); left > 0)
                spokes.insert(spokes.end(), {{end, net.edgePoint(edge), left}, {net.edgePoint(edge), end, left}});
        }
    }
    for (const auto& [vertex, sharpness] : net.sharpVertices) {
        if (const float left = sharpnessAfter(sharpness, 1); left > 0)
            spokes.push_back({vertex, vertex, left});
    }
    applySharpRules(std::move(spokes), values, out, Destination::Limit);
    return out;
}

LimitNormals::LimitNormals(const Net& net, std::span<const glm::vec3> points)
    : m_net(net), m_points(points), m_isHard(net.halfEdges.size())
{
    for (const auto& [edge, sharpness] : net.creases)
        m_isHard[edge] = sharpness >= infinitelySharp;
}

glm::vec3 LimitNormals::at(Net::Index corner) const
{
    const auto isHard = [&](Net::Index halfEdge) { return m_isHard[m_net.edgeOf[halfEdge]]; };
    Net::Index first = corner;
    while (!isHard(first) && (first = m_net.next(m_net.twinOf(first))) != corner) {
    }
    thread_local Ring storage;
    Ring& ring = storage;
    ring.spokes.clear();
    ring.diagonals.clear();
    const glm::dvec3 centre = m_points[m_net.corners[corner]];
    const auto offsetOf = [&](Net::Index other) { return glm::dvec3(m_points[m_net.corners[other]]) - centre; };
    Net::Index last = first;
    for (;; last = m_net.twinOf(m_net.previous(last))) {
        ring.spokes.push_back(offsetOf(m_net.next(last)));
        ring.diagonals.push_back(offsetOf(last ^ 2));
        if (isHard(m_net.previous(last)) || m_net.twinOf(m_net.previous(last)) == first)
            break;
    }
    ring.spokes.push_back(offsetOf(m_net.previous(last)));
    // Where a hard edge ends, the ring closes across it.
    const bool isClosed = m_net.edgeOf[first] == m_net.edgeOf[m_net.previous(last)];
    const glm::dvec3 normal = isClosed ? normalOfClosedRing(ring) : normalOfOpenRing(ring);
    return glm::length(normal) > 0 ? glm::normalize(normal) : glm::dvec3(0);
}

} // namespace tessera::inline subdivision
