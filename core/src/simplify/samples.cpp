#include "simplify/samples.h"

#include "base/parallel.h"
#include "mesh/edges.h"
#include "simplify/edits.h"

namespace tessera::inline simplifying {
namespace {

/// For each member, the length on its surface of one unit of a set of texture coordinates.
std::vector<float> texCoordScales(const InputSurface& input, std::string_view name)
{
    // A palette's coordinates cover next to nothing of their image.
    constexpr double largest = 2;
    std::vector<glm::dvec2> areas(input.members.size(), glm::dvec2(0));
    std::vector<std::optional<std::size_t>> slots;
    for (Index member = 0; member < areas.size(); ++member)
        slots.push_back(input.slotOf(member, name));
    for (const EditFace& face : input.mesh.faces) {
        const std::optional<std::size_t> slot = slots[face.member];
        if (!slot)
            continue;
        const auto texCoordAt = [&](int k) {
            return glm::dvec2(input.mesh.valueOf(face.wedges[k], *slot), input.mesh.valueOf(face.wedges[k], *slot + 1));
        };
        const glm::dmat3 corners = input.mesh.cornersOf(face);
        areas[face.member] += glm::dvec2(
            glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0])),
            std::abs(glm::determinant(glm::dmat2(texCoordAt(1) - texCoordAt(0), texCoordAt(2) - texCoordAt(0)))));
    }
    std::vector<float> scales;
    scales.reserve(areas.size());
    for (const glm::dvec2& area : areas)
        scales.push_back(float(area.x < largest * largest * area.y ? std::sqrt(area.x / area.y) : largest));
    return scales;
}

} // namespace

Samples::Samples(const InputSurface& surface, const FittingPoses& fitting, const EditableMesh& sampled,
                 const EditableMesh& edited, const Scale& scale, const JobControl& job)
    : input(surface), poses(fitting), fine(sampled), mesh(edited), worstLook(scale.spacing / 2),
      grain(fine.faces.size() < 40'000 ? 0 : std::sqrt(scale.area / float(fine.faces.size())))
{
    for (std::size_t pose = 0; pose < poses.size(); ++pose)
        ofInput.emplace_back(fine, poses, pose, job);
    // The edges of a dense mesh are mostly too short to matter, and would take time.
    chooseSamples(grain > 0 ? scale.spacing / 2 : 0);
    findChannels(scale);
    findLooks();
    assign(job);
}

void Samples::chooseSamples(float shortestEdge)
{
    const Buffer<EditFace>& faces = fine.faces;
    const auto keyOf = [&](std::size_t corner) {
        const EditFace& face = faces[corner / 3];
        return glm::uvec3(face.vertices[int(corner % 3)], face.wedges[int(corner % 3)], face.member);
    };
    const Groups wedges = groupEqualAtVertices(
        3 * faces.size(), fine.vertices.size(), 1, [&](std::size_t corner) { return keyOf(corner).x; },
        [&](std::size_t corner) {
            return mixHash(mixHash(mixHash(0, keyOf(corner).x), keyOf(corner).y), keyOf(corner).z);
        },
        [&](std::size_t a, std::size_t b) { return keyOf(a) == keyOf(b); });
    for (const Index corner : wedges.first)
        m_samples.push_back({corner / 3, std::uint8_t(corner % 3), std::uint8_t(corner % 3)});
    // A long edge may differ most where it crosses those of the result.
    Buffer<Index> longEdges;
    for (Index face = 0; face < faces.size(); ++face) {
        const glm::mat3 corners = fine.cornersOf(faces[face]);
        for (int k = 0; k < 3; ++k) {
            if (glm::distance(corners[k], corners[(k + 1) % 3]) > shortestEdge)
                longEdges.push_back(3 * face + Index(k));
        }
    }
    const auto edgeOf = [&](std::size_t index) {
        return edgeKey(wedges.groupOf[longEdges[index]], wedges.groupOf[nextHalfEdge(longEdges[index])]);
    };
    const Groups edges = groupEqual(
        longEdges.size(), [&](std::size_t index) { return mixHash(mixHash(0, edgeOf(index)), 0); },
        [&](std::size_t a, std::size_t b) { return edgeOf(a) == edgeOf(b); });
    for (const Index index : edges.first) {
        const Index halfEdge = longEdges[index];
        m_samples.push_back({halfEdge / 3, std::uint8_t(halfEdge % 3), std::uint8_t((halfEdge + 1) % 3)});
    }
    m_atRest.reserve(m_samples.size());
    for (const auto& [face, from, to] : m_samples) {
        const glm::mat3 corners = fine.cornersOf(faces[face]);
        m_atRest.push_back((corners[from] + corners[to]) / 2.0F);
    }
}

void Samples::findChannels(const Scale& scale)
{
    // A texture that slides shows less than a surface that moves as far.
    constexpr float ofSlide = 0.5F;
    const auto add = [&](std::string_view name, std::size_t components, const std::vector<float>& scales) {
        for (std::size_t component = 0; component < components; ++component) {
            Channel channel;
            for (Index member = 0; member < scales.size(); ++member) {
                const Attribute* array = input.members[member].mesh->find(name);
                const auto slot = array && component < array->components ? input.slotOf(member, name) : std::nullopt;
                channel.slots.push_back(slot ? *slot + component : 0);
                channel.scales.push_back(slot ? scales[member] : 0);
            }
            if (std::ranges::max(channel.scales) > 0)
                channels.push_back(std::move(channel));
        }
    };
    for (const std::string_view name : {attribute::texCoord, std::string_view("TEXCOORD_1")}) {
        std::vector<float> scales = texCoordScales(input, name);
        for (float& length : scales)
            length *= ofSlide;
        add(name, 2, scales);
    }
    for (const std::string_view name : {attribute::color, std::string_view("COLOR_1")})
        add(name, 4, std::vector(input.members.size(), scale.ofColor));
    add(attribute::normal, 3, std::vector(input.members.size(), 0.05F * scale.spacing));
}

void Samples::findLooks()
{
    m_looks.reserve(m_samples.size() * (channels.size() + 1));
    for (const auto& [index, from, to] : m_samples) {
        const EditFace& face = fine.faces[index];
        for (const Channel& channel : channels) {
            const std::size_t slot = channel.slots[face.member];
            m_looks.push_back((fine.valueOf(face.wedges[from], slot) + fine.valueOf(face.wedges[to], slot)) *
                              (channel.scales[face.member] / 2));
        }
        m_looks.push_back(float(face.member));
    }
}

void Samples::assign(const JobControl& job)
{
    m_first = Buffer<Index>(mesh.faces.size(), noIndex);
    m_next.resize(m_samples.size());
    const FaceTree now(mesh, poses, 0, job);
    Buffer<Index> faces(m_samples.size());
    Buffer<Index> ofSources(input.origins.size(), noIndex);
    for (Index face = 0; face < mesh.faces.size(); ++face) {
        for (int k = 0; k < 3 && mesh.faces[face].member != noIndex; ++k)
            ofSources[mesh.vertices[mesh.faces[face].vertices[k]].source] = mesh.faces[face].vertices[k];
    }
    parallelFor(faces.size(), 4096, job, [&](std::size_t begin, std::size_t end) {
        std::uint32_t nearest = 0;
        std::vector<Index> around;
        for (auto sample = Index(begin); sample < end; ++sample) {
            // Its own face, if that has not changed, is better than another that lies in the same place.
            const EditFace& own = inputFaceOf(sample);
            const Index source = fine.vertices[own.vertices.x].source;
            around.clear();
            if (ofSources[source] != noIndex)
                mesh.gatherFaces(ofSources[source], around, largestFan);
            const auto same = std::ranges::find_if(around, [&](Index face) {
                return mesh.faces[face].member == own.member && mesh.cornersOf(mesh.faces[face]) == fine.cornersOf(own);
            });
            if (same != around.end()) {
                faces[sample] = *same;
                continue;
            }
            const auto isOfItsPiece = [&](std::uint32_t triangle) {
                return input.pieces[mesh.vertices[mesh.faces[now.faceOf(triangle)].vertices.x].source] ==
                       input.pieces[source];
            };
            nearest = now->nearest(m_atRest[sample], nearest, 0, std::cref(isOfItsPiece)).triangle;
            faces[sample] = now.faceOf(nearest);
        }
    });
    for (auto sample = Index(faces.size()); sample-- > 0;)
        put(sample, faces[sample]);
}

glm::vec3 Samples::positionOf(Index sample, std::size_t pose) const
{
    if (pose == 0)
        return m_atRest[sample];
    const auto& [face, from, to] = m_samples[sample];
    const auto at = [&, corners = fine.faces[face].vertices](int k) {
        return poses.positionOf(fine.vertices[corners[k]], pose);
    };
    return from == to ? at(from) : (at(from) + at(to)) / 2.0F;
}

void Samples::gather(Index face, std::vector<Index>& found) const
{
    for (Index sample = m_first[face]; sample != noIndex; sample = m_next[sample])
        found.push_back(sample);
}

void Samples::clear(Index face)
{
    m_first.resize(std::max<std::size_t>(m_first.size(), face + 1));
    m_first[face] = noIndex;
}

} // namespace tessera::inline simplifying
