#include "simplify/samples.h"

#include "base/parallel.h"
#include "mesh/edges.h"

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

Samples::Samples(const InputSurface& surface, const FittingPoses& fitting, const EditableMesh& edited,
                 const Scale& scale, const JobControl& job)
    : input(surface), poses(fitting), mesh(edited), worstLook(scale.spacing / 2)
{
    for (std::size_t pose = 0; pose < poses.size(); ++pose)
        ofInput.emplace_back(input.mesh, poses, pose, job);
    chooseSamples();
    findChannels(scale);
    assign(job);
}

void Samples::chooseSamples()
{
    // The vertices of a dense mesh say all. A coarse one may differ most where its edges cross those of the result.
    const Buffer<EditFace>& faces = input.mesh.faces;
    const auto keyOf = [&](std::size_t corner) {
        const EditFace& face = faces[corner / 3];
        return glm::uvec3(face.vertices[int(corner % 3)], face.wedges[int(corner % 3)], face.member);
    };
    const Groups wedges = groupEqualAtVertices(
        3 * faces.size(), input.origins.size(), 1, [&](std::size_t corner) { return keyOf(corner).x; },
        [&](std::size_t corner) {
            return mixHash(mixHash(mixHash(0, keyOf(corner).x), keyOf(corner).y), keyOf(corner).z);
        },
        [&](std::size_t a, std::size_t b) { return keyOf(a) == keyOf(b); });
    for (const Index corner : wedges.first)
        m_samples.push_back({corner / 3, std::uint8_t(corner % 3), std::uint8_t(corner % 3)});
    if (!isDense()) {
        Buffer<glm::uvec3> triangles(faces.size());
        for (std::size_t corner = 0; corner < 3 * faces.size(); ++corner)
            triangles[corner / 3][int(corner % 3)] = wedges.groupOf[corner];
        for (const Index halfEdge : findEdges(triangles).first)
            m_samples.push_back({halfEdge / 3, std::uint8_t(halfEdge % 3), std::uint8_t((halfEdge + 1) % 3)});
    }
    for (const auto& [face, from, to] : m_samples) {
        const glm::mat3 corners = input.mesh.cornersOf(faces[face]);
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

void Samples::assign(const JobControl& job)
{
    m_first = Buffer<Index>(mesh.faces.size(), noIndex);
    m_next.resize(m_samples.size());
    const FaceTree now(mesh, poses, 0, job);
    Buffer<Index> faces(m_samples.size());
    parallelFor(faces.size(), 4096, job, [&](std::size_t begin, std::size_t end) {
        std::uint32_t nearest = 0;
        for (auto sample = Index(begin); sample < end; ++sample) {
            // Its own face, if that has not changed, is better than another that lies in the same place.
            const Index own = m_samples[sample].face;
            if (mesh.faces[own].member != noIndex &&
                mesh.cornersOf(mesh.faces[own]) == input.mesh.cornersOf(input.mesh.faces[own])) {
                faces[sample] = own;
                continue;
            }
            nearest = now->nearest(m_atRest[sample], nearest).triangle;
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
    const auto at = [&, corners = input.mesh.faces[face].vertices](int k) {
        return poses.positionOf(input.mesh.vertices[corners[k]], pose);
    };
    return from == to ? at(from) : (at(from) + at(to)) / 2.0F;
}

float Samples::valueOf(Index sample, const Channel& channel) const
{
    const EditFace& face = inputFaceOf(sample);
    const std::size_t slot = channel.slots[face.member];
    return (input.mesh.valueOf(face.wedges[m_samples[sample].from], slot) +
            input.mesh.valueOf(face.wedges[m_samples[sample].to], slot)) *
           (channel.scales[face.member] / 2);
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
