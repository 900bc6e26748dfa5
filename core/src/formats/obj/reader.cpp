#include "base/attribute_view.h"
#include "base/text.h"
#include "formats/obj/format.h"
#include "formats/obj/material_library.h"
#include "formats/obj/parts.h"
#include "formats/output.h"
#include "mesh/faces.h"
#include "mesh/grouping.h"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <utility>

namespace tessera {
namespace {

using namespace obj;

class ObjReader {
public:
    explicit ObjReader(Input& input) : m_input(input), m_text(input, {"#", true}), m_library(input, *m_source) {}

    void read()
    {
        while (m_text.nextLine()) {
            const std::string keyword = lowerCase(m_text.word());
            if (keyword == "v")
                readPosition();
            else if (keyword == "vt")
                readUv();
            else if (keyword == "vn")
                m_normals.push_back(m_text.direction("a normal"));
            else if (keyword == "f")
                readFace();
            else if (keyword == "t")
                readTag();
            else
                readState(keyword);
        }
        if (m_highest.x > m_positions.size() || m_highest.y > m_uvs.size())
            refuseIndex();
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
    void readPosition()
    {
        m_positions.push_back(m_text.vector("a coordinate"));
        // One more number is a weight, for curves; three or four are a colour.
        glm::vec4 more(1);
        int count = 0;
        for (; count < 4 && !m_text.atEnd(); ++count)
            more[count] = m_text.number("a colour");
        m_text.requireEnd();
        if (count == 2)
            m_text.fail("a vertex has five numbers. Give it three, or six with a colour.");
        if (count >= 3) {
            m_colors.resize(m_positions.size(), glm::vec4(1));
            m_colors.back() = more;
            m_colorComponents = std::max(m_colorComponents, count);
        }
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

    void readUv()
    {
        const float u = m_text.number("a texture coordinate");
        m_uvs.push_back({u, 1 - (m_text.atEnd() ? 0 : m_text.real("a texture coordinate"))});
    }

    Corner readCorner(std::string_view field)
    {
        const std::size_t counts[] = {m_positions.size(), m_uvs.size(), m_normals.size()};
        Corner corner(none);
        const char* at = field.data();
        const char* const end = at + field.size();
        for (int k = 0; k < 3 && at != end; ++k) {
            if (k == 0 || *at != '/') {
                std::int32_t index = 0;
                at = std::from_chars(at, end, index).ptr;
                std::int64_t fromOne = index < 0 ? std::int64_t(counts[k]) + index + 1 : index;
                if (fromOne < 1 && k == 2)
                    fromOne = INT32_MAX; // past the end, like every other normal that is not there
                if (fromOne < 1)
                    m_text.fail(fmt::format("{} holds no index, or one that is out of range. Indices start at 1.",
                                            excerpt(field)));
                corner[k] = std::uint32_t(fromOne - 1);
                // An index may point ahead, so the highest is checked at the end.
                if (corner[k] >= m_highest[k]) {
                    m_highest[k] = corner[k] + 1;
                    m_lineOfHighest[k] = m_text.line();
                }
            }
            if (at != end && *at == '/' && k < 2)
                ++at;
            else if (at != end)
                m_text.refuse(field, "a corner such as 1/2/3");
        }
        return corner;
    }

    [[noreturn]] void refuseIndex() const
    {
        const std::size_t counts[] = {m_positions.size(), m_uvs.size()};
        const int k = m_highest.x > counts[0] ? 0 : 1;
        m_text.failAt(m_lineOfHighest[k],
                      fmt::format("index {} is out of range, as the file has {} {}. Export it again.", m_highest[k],
                                  counts[k], std::array{"vertices", "texture coordinates"}[k]));
    }

    void readFace()
    {
        m_face.clear();
        while (!m_text.atEnd()) {
            const std::string_view field = m_text.word();
            m_face.push_back(readCorner(field.substr(0, field.find('#'))));
            if (field.find('#') != field.npos)
                break;
        }
        if (m_face.size() < 3)
            m_text.fail("a face has fewer than three corners. Complete or remove the line.");
        m_input.countTriangles(m_face.size() - 2);
        const bool hasUvs = m_face[0].y != none;
        const bool hasNormals = std::ranges::any_of(m_face, [](const Corner& c) { return c.z != none; });
        if (!std::ranges::all_of(m_face, [&](const Corner& c) { return (c.y != none) == hasUvs; }))
            m_text.fail("the corners of this face are not all of one form. Complete the line.");
        if (!m_part || hasUvs != m_state.hasUvs || hasNormals != m_state.hasNormals) {
            m_state.hasUvs = hasUvs;
            m_state.hasNormals = hasNormals;
            const auto [entry, isNew] = m_partOf.try_emplace(m_state, m_parts.size());
            if (hasUvs)
                m_mappedMaterials.insert(m_state.material);
            m_part = isNew ? &m_parts.emplace_back(Part{m_state}) : &m_parts[entry->second];
        }
        for (const Corner& corner : m_face)
            m_part->corners.push_back(corner);
        m_part->faceSizes.push_back(std::uint32_t(m_face.size()));
    }

    /// OpenSubdiv's: "t crease 2/1/0 A B SHARPNESS". The counts are of vertices, numbers and words. Vertices come in
    /// pairs, and are numbered from 0.
    void readTag()
    {
        if (const std::string_view name = m_text.word(); name != "crease") {
            m_skipped.insert(excerpt(fmt::format("t {}", name)));
            return;
        }
        const std::string counts(m_text.word());
        unsigned ends = 0;
        unsigned values = 0;
        const char* afterEnds = std::from_chars(counts.data(), counts.data() + counts.size(), ends).ptr;
        if (*afterEnds == '/')
            std::from_chars(afterEnds + 1, counts.data() + counts.size(), values);
        if (ends < 2 || ends % 2 != 0 || (values != 1 && values != ends / 2))
            m_text.refuse(counts, "counts such as 2/1/0, for pairs of vertices and a sharpness");
        std::vector<std::uint32_t> vertices;
        while (vertices.size() < ends) {
            const double vertex = m_text.real("a vertex");
            if (!(vertex >= 0 && vertex < INT32_MAX) || vertex != std::floor(vertex))
                m_text.fail("a crease has a vertex that is not there. They are numbered from 0.");
            vertices.push_back(std::uint32_t(vertex));
        }
        float sharpness = 0;
        for (std::size_t edge = 0; edge < ends / 2; ++edge) {
            sharpness = edge < values ? m_text.number("a sharpness") : sharpness;
            m_tags.push_back({{vertices[2 * edge], vertices[2 * edge + 1]}, sharpness});
        }
    }

    void findCreases()
    {
        if (m_tags.empty())
            return;
        EdgeValues isEdge;
        for (const Part& part : m_parts) {
            std::span<const Corner> rest = part.corners;
            for (const std::uint32_t size : part.faceSizes) {
                for (std::uint32_t k = 0; k < size; ++k)
                    isEdge.raise(rest[k].x, rest[(k + 1) % size].x, 1);
                rest = rest.subspan(size);
            }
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

    void readState(const std::string& keyword)
    {
        m_part = nullptr;
        if (keyword == "o") {
            m_state.object = m_objects.size();
            m_objects.emplace_back(unquoted(m_text.rest()));
        } else if (keyword == "g") {
            m_state.group = fmt::format("{}\n", singleLine(fmt::format("g {}", m_text.rest())));
        } else if (keyword == "s") {
            m_state.smoothing = fmt::format("{}\n", singleLine(fmt::format("s {}", m_text.word())));
        } else if (keyword == "usemtl") {
            const std::string_view name = unquoted(m_text.rest());
            m_state.material = name.empty() || name == "(null)" ? -1 : m_library.find(name);
        } else if (keyword == "mtllib") {
            m_library.load(m_text.rest());
        } else if (std::ranges::all_of(keyword,
                                       [](char c) { return (c >= 'a' && c <= 'z') || c == '_' || c == '2'; })) {
            m_skipped.insert(excerpt(keyword));
        } else {
            m_text.refuse(keyword, "a keyword such as v or f");
        }
    }

    [[nodiscard]] Mesh makeMesh(const Part& part) const
    {
        const Buffer<Corner>& corners = part.corners;
        Groups groups = groupEqual(
            corners.size(),
            [&](std::size_t k) { return mixHash(mixHash(mixHash(0, corners[k].x), corners[k].y), corners[k].z); },
            [&](std::size_t a, std::size_t b) { return corners[a] == corners[b]; });
        // Vertices keep the file's order.
        Buffer<std::uint32_t> sorted = groups.first;
        std::ranges::stable_sort(sorted, {}, [&](std::uint32_t corner) { return corners[corner].x; });
        Buffer<std::uint32_t> rank(sorted.size());
        Mesh mesh;
        for (const std::uint32_t corner : sorted) {
            rank[groups.groupOf[corner]] = std::uint32_t(mesh.positions.size());
            mesh.positions.push_back(m_positions[corners[corner].x]);
        }
        const auto add = [&](std::string_view name, const auto& values, int which, int components) {
            Attribute& attribute = mesh.attributes.emplace_back(Attribute{std::string(name), std::size_t(components)});
            for (const std::uint32_t corner : sorted) {
                for (int k = 0; k < components; ++k)
                    attribute.values.push_back(values[corners[corner][which]][k]);
            }
        };
        if (part.key.hasNormals)
            add(attribute::normal, m_normals, 2, 3);
        if (part.key.hasUvs)
            add(attribute::texCoord, m_uvs, 1, 2);
        else if (part.key.material >= 0 && m_input.result.model.materials[part.key.material].image >= 0 &&
                 m_mappedMaterials.contains(part.key.material))
            mesh.attributes.push_back({std::string(attribute::texCoord), 2,
                                       Buffer<float>(2 * sorted.size(), 0)}); // or the others would lose their texture
        if (!m_colors.empty())
            add(attribute::color, m_colors, 0, m_colorComponents);

        for (std::uint32_t& group : groups.groupOf)
            group = rank[group];
        std::span<const std::uint32_t> rest = groups.groupOf;
        for (const std::uint32_t size : part.faceSizes) {
            addFace(mesh, rest.first(size), m_input.job);
            rest = rest.subspan(size);
        }
        for (std::uint32_t& corner : sorted)
            corner = corners[corner].x;
        addCreases(mesh, m_creases, sorted);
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
            model.shapes.back().primitives.push_back({makeMesh(part), part.key.material});
            m_source->groupings.push_back(part.key.group + part.key.smoothing);
            grouped |= part.key.group != m_parts[0].key.group;
        }
        if (grouped)
            m_source->beyondModel.emplace_back("the names of groups");
        m_input.source = m_source;
    }

    Input& m_input;
    TextReader m_text;
    std::shared_ptr<ObjSource> m_source = std::make_shared<ObjSource>();
    MaterialLibrary m_library;
    Buffer<glm::vec3> m_positions;
    Buffer<glm::vec2> m_uvs;
    Buffer<glm::vec3> m_normals;
    std::vector<glm::vec4> m_colors;
    int m_colorComponents = 3;
    glm::uvec3 m_highest{0};
    std::array<std::size_t, 3> m_lineOfHighest{};
    std::vector<std::string> m_objects{""};
    PartKey m_state;
    std::map<PartKey, std::size_t> m_partOf;
    std::vector<Part> m_parts;
    Part* m_part = nullptr;
    std::vector<Corner> m_face;
    std::set<int> m_mappedMaterials;
    std::set<std::string> m_skipped;
    struct CreaseTag {
        glm::uvec2 ends;
        float sharpness;
    };
    std::vector<CreaseTag> m_tags;
    /// By positions.
    EdgeValues m_creases;
};

} // namespace

void readObj(Input& input)
{
    ObjReader(input).read();
}

} // namespace tessera
