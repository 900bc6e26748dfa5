#include "base/buffers.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/obj/chunk.h"
#include "formats/obj/format.h"
#include "formats/obj/material_library.h"
#include "mesh/faces.h"
#include "mesh/grouping.h"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <numeric>
#include <utility>

namespace tessera::inline formats {
namespace {

using namespace obj;

/// Where a stable sort would put each key. They are below `range`.
Buffer<std::uint32_t> stableRanks(std::span<const std::uint32_t> keys, std::size_t range)
{
    Buffer<std::uint32_t> ranks(keys.size());
    // Counting is quickest, unless a small part has its vertices all over the file.
    if (range <= 8 * keys.size()) {
        Buffer<std::uint32_t> next(range, 0);
        for (const std::uint32_t key : keys)
            ++next[key];
        std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
        std::ranges::transform(keys, ranks.begin(), [&](std::uint32_t key) { return next[key]++; });
        return ranks;
    }
    Buffer<std::uint32_t> order = identityMap(keys.size());
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return keys[index]; });
    for (std::uint32_t rank = 0; rank < order.size(); ++rank)
        ranks[order[rank]] = rank;
    return ranks;
}

/// The corners of a part that differ, in the order that the file has their positions.
struct Vertices {
    Buffer<Corner> corners;
    /// For each corner of the part.
    Buffer<std::uint32_t> ofCorners;
};

Vertices findVertices(std::span<const Corner> corners)
{
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t highest = 0;
    for (const Corner& corner : corners) {
        lowest = std::min(lowest, corner.x);
        highest = std::max(highest, corner.x);
    }
    const std::size_t range = std::size_t{highest - lowest} + 1;
    Groups groups = groupEqualAtVertices(
        corners.size(), range, 1, [&](std::size_t k) { return corners[k].x - lowest; },
        [&](std::size_t k) { return mixHash(mixHash(mixHash(0, corners[k].x), corners[k].y), corners[k].z); },
        [&](std::size_t a, std::size_t b) { return corners[a] == corners[b]; });
    Buffer<std::uint32_t> positions(groups.first.size());
    std::ranges::transform(groups.first, positions.begin(), [&](std::uint32_t k) { return corners[k].x - lowest; });
    const Buffer<std::uint32_t> rank = stableRanks(positions, range);
    Vertices vertices{Buffer<Corner>(rank.size()), std::move(groups.groupOf)};
    for (std::size_t group = 0; group < rank.size(); ++group)
        vertices.corners[rank[group]] = corners[groups.first[group]];
    for (std::uint32_t& group : vertices.ofCorners)
        group = rank[group];
    return vertices;
}

/// From the line that starts it, as a part keeps that.
std::string nameOfGroup(std::string_view line)
{
    return line.size() > 3 ? std::string(unquoted(line.substr(2, line.size() - 3))) : "";
}

class ObjReader {
public:
    explicit ObjReader(Input& input) : m_input(input), m_text(input, {"#", true}), m_library(input, *m_source) {}

    void read()
    {
        const std::string_view all = m_text.remainder();
        const auto startOf = [&](std::size_t chunk) {
            return m_text.from(all.data() + std::min(chunk * bytesInAChunk, all.size()));
        };
        const auto parseChunk = [&](std::size_t index, Chunk& chunk) {
            chunk.parse(startOf(index), startOf(index + 1).remainder().data());
        };
        const std::size_t chunks = chunkCount(all.size(), bytesInAChunk);
        const auto takeChunk = [&](std::size_t index, Chunk& chunk) {
            checkpoint(m_input.job, 0.8 * double(index) / double(chunks));
            take(chunk);
            return true;
        };
        parallelInOrder<Chunk>(chunks, m_input.job, parseChunk, takeChunk);
        requireIndices(m_highest[0], m_positions.size(), "vertices");
        requireIndices(m_highest[1], m_uvs.size(), "texture coordinates");
        m_input.dropBytes();
        if (!m_skipped.empty())
            m_input.warn(fmt::format("only faces are read; lines that start with {} are left out.",
                                     listNames({m_skipped.begin(), m_skipped.end()})));
        m_library.finish();
        warnOfRounding();
        blankMissingNormals();
        applySmoothingGroups(m_parts, m_positions, m_normals);
        findCreases();
        makeShapes();
    }

private:
    void take(Chunk& chunk)
    {
        chunk.resolve({m_positions.size(), m_uvs.size(), m_normals.size()}, m_text);
        for (std::size_t which = 0; which < m_highest.size(); ++which) {
            if (chunk.highest[which].index > m_highest[which].index)
                m_highest[which] = chunk.highest[which];
        }
        if (!chunk.colors.empty()) {
            m_colors.resize(m_positions.size(), glm::vec4(1));
            m_colors.insert(m_colors.end(), chunk.colors.begin(), chunk.colors.end());
            m_colorComponents = std::max(m_colorComponents, chunk.colorComponents);
        }
        append(m_positions, chunk.positions);
        append(m_uvs, chunk.uvs);
        append(m_normals, chunk.normals);
        std::span<const Corner> corners = chunk.corners;
        std::span<const std::uint32_t> faceSizes = chunk.faceSizes;
        for (Chunk::Run& run : chunk.runs) {
            if (run.statement)
                readStatement(*run.statement);
            if (run.faces == 0)
                continue;
            m_input.countTriangles(run.corners - 2 * run.faces);
            Part& part = partFor(run);
            append(part.corners, corners.first(run.corners));
            append(part.faceSizes, faceSizes.first(run.faces));
            corners = corners.subspan(run.corners);
            faceSizes = faceSizes.subspan(run.faces);
        }
    }

    Part& partFor(const Chunk::Run& run)
    {
        m_state.hasUvs = run.hasUvs;
        m_state.hasNormals = run.hasNormals;
        if (run.hasUvs)
            m_mappedMaterials.insert(m_state.material);
        const auto [entry, isNew] = m_partOf.try_emplace(m_state, m_parts.size());
        return isNew ? m_parts.emplace_back(Part{m_state}) : m_parts[entry->second];
    }

    void warnOfRounding()
    {
        glm::vec3 low(FLT_MAX);
        glm::vec3 high(-FLT_MAX);
        for (const glm::vec3& position : m_positions) {
            low = glm::min(low, position);
            high = glm::max(high, position);
        }
        const double step = glm::length(glm::dvec3(glm::max(-low, high))) * FLT_EPSILON;
        if (!m_positions.empty() && step > 1e-4 * glm::distance(glm::dvec3(low), glm::dvec3(high)))
            m_input.warn(fmt::format(
                "so far from the origin, 32-bit coordinates are rounded by up to {:.2g}. Move the model nearer to it.",
                step / 2));
    }

    /// They are made anew later, with those that are no numbers.
    void blankMissingNormals()
    {
        const auto blank = std::uint32_t(m_normals.size());
        m_normals.push_back(glm::vec3(0));
        for (Part& part : m_parts) {
            for (Corner& corner : part.corners)
                corner.z = part.key.hasNormals ? std::min(corner.z, blank) : none;
        }
    }

    void requireIndices(const Chunk::Extreme& highest, std::size_t count, const char* what) const
    {
        if (std::size_t(highest.index) > count)
            m_text.failAt(highest.line.data(),
                          fmt::format("index {} is out of range, as the file has {} {}. Export it again.",
                                      highest.index, count, what));
    }

    /// OpenSubdiv's: "t crease 2/1/0 A B SHARPNESS". The counts are of vertices, numbers and words. Vertices come in
    /// pairs, and are numbered from 0.
    void readTag(TextReader& text)
    {
        if (const std::string_view name = text.word(); name != "crease") {
            m_skipped.insert(excerpt(fmt::format("t {}", name)));
            return;
        }
        const std::string counts(text.word());
        unsigned ends = 0;
        unsigned values = 0;
        const char* afterEnds = std::from_chars(counts.data(), counts.data() + counts.size(), ends).ptr;
        if (*afterEnds == '/')
            std::from_chars(afterEnds + 1, counts.data() + counts.size(), values);
        if (ends < 2 || ends % 2 != 0 || (values != 1 && values != ends / 2))
            text.refuse(counts, "counts such as 2/1/0, for pairs of vertices and a sharpness");
        std::vector<std::uint32_t> vertices;
        while (vertices.size() < ends) {
            const double vertex = text.real("a vertex");
            if (!(vertex >= 0 && vertex < INT32_MAX) || vertex != std::floor(vertex))
                text.fail("a crease has a vertex that is not there. They are numbered from 0.");
            vertices.push_back(std::uint32_t(vertex));
        }
        float sharpness = 0;
        for (std::size_t edge = 0; edge < ends / 2; ++edge) {
            sharpness = edge < values ? text.number("a sharpness") : sharpness;
            m_tags.push_back({{vertices[2 * edge], vertices[2 * edge + 1]}, sharpness});
        }
    }

    void findCreases()
    {
        if (m_tags.empty())
            return;
        EdgeValues isEdge;
        for (Part& part : m_parts) {
            forEachFace(part, [&](std::span<const Corner> face) {
                for (std::size_t k = 0; k < face.size(); ++k)
                    isEdge.raise(face[k].x, face[(k + 1) % face.size()].x, 1);
            });
        }
        std::vector<std::string> strays;
        for (const auto& [ends, sharpness] : m_tags) {
            if (isEdge.at(ends.x, ends.y) > 0)
                m_creases.raise(ends.x, ends.y, std::min(sharpness, infinitelySharp));
            else
                strays.push_back(fmt::format("{} {}", ends.x, ends.y));
        }
        if (!strays.empty())
            m_input.warn(
                fmt::format("creases that are on no edge are left out: {}. In tags, vertices are numbered from 0.",
                            listNames(strays)));
    }

    void readStatement(TextReader& text)
    {
        const std::string keyword = lowerCase(text.word());
        if (keyword == "t") {
            readTag(text);
        } else if (keyword == "o") {
            m_state.object = m_objects.size();
            m_objects.emplace_back(unquoted(text.rest()));
        } else if (keyword == "g") {
            m_state.group = fmt::format("{}\n", singleLine(fmt::format("g {}", text.rest())));
        } else if (keyword == "s") {
            m_state.smoothing = fmt::format("{}\n", singleLine(fmt::format("s {}", text.word())));
        } else if (keyword == "usemtl") {
            const std::string_view name = unquoted(text.rest());
            m_state.material = name.empty() || name == "(null)" ? -1 : m_library.find(name);
        } else if (keyword == "mtllib") {
            m_library.load(text.rest());
        } else if (std::ranges::all_of(keyword,
                                       [](char c) { return (c >= 'a' && c <= 'z') || c == '_' || c == '2'; })) {
            m_skipped.insert(excerpt(keyword));
        } else {
            text.refuse(keyword, "a keyword such as v or f");
        }
    }

    [[nodiscard]] Mesh makeMesh(const Part& part) const
    {
        const JobControl job = withoutProgress(m_input.job);
        const Vertices vertices = findVertices(part.corners);
        const Buffer<Corner>& sorted = vertices.corners;
        Mesh mesh{.positions = Buffer<glm::vec3>(sorted.size())};
        parallelForEach(sorted.size(), job,
                        [&](std::size_t vertex) { mesh.positions[vertex] = m_positions[sorted[vertex].x]; });
        const auto add = [&](std::string_view name, const auto& values, int which, int components) {
            Buffer<float> picked(sorted.size() * components);
            parallelForEach(sorted.size(), job, [&](std::size_t vertex) {
                for (int k = 0; k < components; ++k)
                    picked[vertex * components + k] = values[sorted[vertex][which]][k];
            });
            mesh.attributes.push_back({std::string(name), std::size_t(components), std::move(picked)});
        };
        if (part.key.hasNormals)
            add(attribute::normal, m_normals, 2, 3);
        if (part.key.hasUvs)
            add(attribute::texCoord, m_uvs, 1, 2);
        else if (part.key.material >= 0 && m_input.result.model.materials[part.key.material].baseColorMap.image &&
                 m_mappedMaterials.contains(part.key.material))
            mesh.attributes.push_back({std::string(attribute::texCoord), 2,
                                       Buffer<float>(2 * sorted.size(), 0)}); // or the others would lose their texture
        if (!m_colors.empty())
            add(attribute::color, m_colors, 0, m_colorComponents);

        addFaces(mesh, vertices.ofCorners, part.faceSizes, job);
        if (!m_creases.empty()) {
            Buffer<std::uint32_t> positionOf(sorted.size());
            std::ranges::transform(sorted, positionOf.begin(), [](const Corner& corner) { return corner.x; });
            addCreases(mesh, m_creases, positionOf);
        }
        return mesh;
    }

    void makeShapes()
    {
        // Some scanners count colours to 255.
        const auto isByte = [](const glm::vec4& color) { return std::max({color.r, color.g, color.b}) > 2; };
        if (std::ranges::any_of(m_colors, isByte)) {
            for (glm::vec4& color : m_colors)
                color /= glm::vec4(255, 255, 255, color.a > 1 ? 255 : 1);
        }
        if (!m_colors.empty())
            m_colors.resize(m_positions.size(), glm::vec4(1));
        Model& model = m_input.result.model;
        std::size_t object = SIZE_MAX;
        bool grouped = false;
        for (const Part& part : m_parts) {
            if (std::exchange(object, part.key.object) != part.key.object)
                model.shapes.push_back({m_objects[object]});
            model.shapes.back().primitives.push_back(
                {makeMesh(part), part.key.material, 0, nameOfGroup(part.key.group)});
            m_source->groupings.push_back(part.key.group + part.key.smoothing);
            grouped |= part.key.group != m_parts[0].key.group;
        }
        if (grouped)
            m_source->beyondModel.emplace_back("the names of groups");
        m_input.source = m_source;
    }

    Input& m_input;
    const TextReader m_text;
    std::shared_ptr<ObjSource> m_source = std::make_shared<ObjSource>();
    MaterialLibrary m_library;
    Buffer<glm::vec3> m_positions;
    Buffer<glm::vec2> m_uvs;
    Buffer<glm::vec3> m_normals;
    std::vector<glm::vec4> m_colors;
    int m_colorComponents = 3;
    std::array<Chunk::Extreme, 2> m_highest;
    std::vector<std::string> m_objects{""};
    PartKey m_state;
    std::map<PartKey, std::size_t> m_partOf;
    std::vector<Part> m_parts;
    std::set<int> m_mappedMaterials;
    std::set<std::string> m_skipped;
    /// Each crease's ends and its sharpness.
    std::vector<std::pair<glm::uvec2, float>> m_tags;
    /// By positions.
    EdgeValues m_creases;
};

} // namespace

void readObj(Input& input)
{
    ObjReader(input).read();
}

} // namespace tessera::inline formats
