#include "formats/3mf/model_part.h"

#include "base/limits.h"
#include "base/srgb.h"
#include "base/text.h"
#include "formats/3mf/names.h"
#include "formats/3mf/xml.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>

namespace tessera::threemf {
namespace {

double unitOf(const Element& model)
{
    constexpr std::pair<std::string_view, double> units[] = {{"micron", 0.001}, {"millimeter", 1}, {"centimeter", 10},
                                                             {"inch", 25.4},    {"foot", 304.8},   {"meter", 1000}};
    for (const auto& [name, millimetres] : units) {
        if (lowerCase(model.find("unit").value_or("millimeter")) == name)
            return millimetres;
    }
    model.refuse("unit", "one such as millimeter or inch");
}

/// "#RRGGBB" or "#RRGGBBAA".
std::optional<glm::vec4> parseColor(std::string_view text)
{
    const char* const end = text.data() + text.size();
    std::uint32_t bits = 0;
    if ((text.size() != 7 && text.size() != 9) || text[0] != '#' || std::from_chars(&text[1], end, bits, 16).ptr != end)
        return std::nullopt;
    bits = text.size() == 7 ? bits << 8 | 255 : bits;
    const glm::vec4 stored = glm::vec4(bits >> 24, bits >> 16 & 255, bits >> 8 & 255, bits & 255) / 255.0F;
    return glm::vec4(toLinear(stored.r), toLinear(stored.g), toLinear(stored.b), stored.a);
}

Wrap wrapOf(const Element& texture, std::string_view attribute)
{
    const std::string_view style = texture.find(attribute).value_or("wrap");
    return style == "wrap" ? Wrap::Repeat : style == "mirror" ? Wrap::Mirror : Wrap::Clamp;
}

Reference referenceOf(const Element& element)
{
    glm::dmat4x3 transform(1);
    if (element.find("transform"))
        element.numbers("transform", {glm::value_ptr(transform), 12});
    return {element.index("objectid"), std::string(element.find("path", productionSpace).value_or("")),
            glm::dmat4(transform)};
}

class ModelPartParser {
public:
    explicit ModelPartParser(const Input& input) : m_input(input) {}

    void visit(const Element& element, const Prefixes& prefixes)
    {
        if (!std::exchange(m_hasStarted, true))
            readRoot(element, prefixes);
        else if (element.space == coreSpace || element.space == draftSpace)
            readCore(element);
        else if (element.space == materialSpace)
            readMaterial(element);
        else if (element.space == latticeSpace && element.name == "beam")
            part.hasLattices = true;
        part.highestId =
            element.find("id") ? std::max(part.highestId, element.indexOr("id", 0) % INT32_MAX) : part.highestId;
        part.numbersMeshes |= m_isInMesh && element.space != coreSpace && element.space != draftSpace;
        if (element.name == "triangle")
            readPainting(element, prefixes);
    }

    void leave(std::string_view name, std::size_t end)
    {
        m_isInMesh &= name != "mesh";
        if (m_object && m_isInMesh && name == "triangles")
            m_object->geometry.end = end;
    }

    ModelPart part;

private:
    using Kind = PropertyGroup::Kind;

    void readRoot(const Element& model, const Prefixes& prefixes)
    {
        if ((model.space != coreSpace && model.space != draftSpace) || model.name != "model")
            model.fail(
                fmt::format("expected a 3MF model, but found {} of {}.", excerpt(model.name), excerpt(model.space)));
        part.millimetresPerUnit = unitOf(model);
        std::istringstream required(std::string(model.find("requiredextensions").value_or("")));
        for (std::string prefix; required >> prefix;) {
            const std::string_view space = prefixes.contains(prefix) ? prefixes.at(prefix) : prefix;
            if (space != materialSpace && space != productionSpace && space != latticeSpace && space != sliceSpace)
                m_input.fail("", fmt::format("it needs the extension {}, which is not read. Export it as plain meshes.",
                                             excerpt(space.substr(std::max<std::size_t>(space.size(), 60) - 60))));
        }
    }

    void readPainting(const Element& triangle, const Prefixes& prefixes)
    {
        if (!m_object || m_object->triangles.empty())
            return;
        triangle.forEachAttribute([&](std::string_view space, std::string_view name, std::string_view value) {
            if (value.empty() || (space != prusaSpace && !(space.empty() && name.starts_with("paint_"))))
                return;
            const auto prefix = std::ranges::find(prefixes, space, &Prefixes::value_type::second);
            const std::string written = space.empty() || prefix == prefixes.end()
                                            ? std::string(name)
                                            : fmt::format("{}:{}", prefix->first, name);
            m_object->painting[written][m_object->triangles.size() - 1] = value;
        });
    }

    void startVertices(const Element& element)
    {
        m_isInMesh = true;
        objectFor(element).geometry.begin = element.tag.begin;
        part.hasPlainTags &= element.tag.end - element.tag.begin == std::string_view("<vertices>").size();
    }

    void readCore(const Element& element)
    {
        if (element.name == "triangle")
            readTriangle(element);
        else if (element.name == "vertex")
            readVertex(element);
        else if (element.name == "vertices")
            startVertices(element);
        else if (element.name == "object")
            startObject(element);
        else if (element.name == "component")
            objectFor(element).components.push_back(referenceOf(element));
        else if (element.name == "item")
            part.items.push_back(referenceOf(element));
        else if (element.name == "basematerials")
            startGroup(element, Kind::BaseMaterials);
        else if (element.name == "base")
            readBaseMaterial(element);
        else if (element.name == "color" || element.name == "texture" || element.name == "material")
            part.hasUnreadColors = true; // the draft's
        else if (element.name == "metadata")
            part.hasMetadata = true;
    }

    void readMaterial(const Element& element)
    {
        if (element.name == "color")
            groupFor(element, Kind::Colors).values.push_back(colorOf(element, "color"));
        else if (element.name == "tex2coord")
            groupFor(element, Kind::TexCoords).values.emplace_back(element.number("u"), 1 - element.number("v"), 0, 0);
        else if (element.name == "colorgroup")
            startGroup(element, Kind::Colors);
        else if (element.name == "texture2dgroup")
            startGroup(element, Kind::TexCoords).texture = element.index("texid");
        else if (element.name == "multiproperties" || element.name == "compositematerials")
            startGroup(element, Kind::Layered);
        else if (element.name == "texture2d")
            part.textures[newId(element)] = {std::string(element.text("path")), wrapOf(element, "tilestyleu"),
                                             wrapOf(element, "tilestylev")};
    }

    [[nodiscard]] ResourceId newId(const Element& element) const
    {
        const ResourceId id = element.index("id");
        if (part.objects.contains(id) || part.groups.contains(id) || part.textures.contains(id))
            element.fail(fmt::format("the id {} is used twice.", id));
        return id;
    }

    PropertyGroup& startGroup(const Element& element, Kind kind)
    {
        m_group = &(part.groups[newId(element)] = {kind});
        return *m_group;
    }

    PropertyGroup& groupFor(const Element& element, Kind kind)
    {
        if (!m_group || m_group->kind != kind)
            element.fail(fmt::format("<{}> is outside its group.", element.name));
        return *m_group;
    }

    glm::vec4 colorOf(const Element& element, std::string_view attribute)
    {
        const std::optional<glm::vec4> color = parseColor(element.find(attribute).value_or("#FFFFFF"));
        part.hasUnreadColors |= !color;
        return color.value_or(glm::vec4(1));
    }

    void readBaseMaterial(const Element& element)
    {
        PropertyGroup& group = groupFor(element, Kind::BaseMaterials);
        group.names.emplace_back(element.find("name").value_or(""));
        group.values.push_back(colorOf(element, "displaycolor"));
    }

    void startObject(const Element& element)
    {
        m_object = &(part.objects[newId(element)] = {std::string(element.find("name").value_or(""))});
        m_object->type = element.find("type").value_or("model");
        m_object->start = element.tag.begin;
        m_object->usualPaint = {element.indexOr("pid", noResource), glm::uvec3(element.indexOr("pindex", 0))};
    }

    Object& objectFor(const Element& element)
    {
        if (!m_object)
            element.fail(fmt::format("<{}> is outside any object.", element.name));
        return *m_object;
    }

    /// A small archive can unpack to any size.
    void requireRoom(std::size_t triangles) const
    {
        if (triangles % 65536 == 0)
            requireTrianglesSoFar(double(triangles), m_input.options.maxTriangles, m_input.path.string());
    }

    void readVertex(const Element& element)
    {
        requireRoom(++m_vertices / 3);
        objectFor(element).positions.push_back({element.number("x"), element.number("y"), element.number("z")});
    }

    void readTriangle(const Element& element)
    {
        requireRoom(++m_triangles);
        Object& object = objectFor(element);
        const glm::uvec3 corners{element.index("v1"), element.index("v2"), element.index("v3")};
        if (const std::uint32_t highest = std::max({corners.x, corners.y, corners.z});
            highest >= object.positions.size())
            element.fail(fmt::format("vertex {} is out of range, as there are {}.", highest, object.positions.size()));
        object.triangles.push_back(corners);

        Paint paint = object.usualPaint;
        if (element.find("p1")) {
            const std::uint32_t first = element.indexOr("p1", 0);
            paint = {element.indexOr("pid", paint.group),
                     {first, element.indexOr("p2", first), element.indexOr("p3", first)}};
        }
        if (paint.group != noResource) {
            object.paints.resize(object.triangles.size());
            object.paints.back() = paint;
        }
    }

    const Input& m_input;
    bool m_hasStarted = false;
    Object* m_object = nullptr;
    bool m_isInMesh = false;
    PropertyGroup* m_group = nullptr;
    std::size_t m_vertices = 0;
    std::size_t m_triangles = 0;
};

} // namespace

ModelPart parseModelPart(const Input& input, const Package& package, const std::string& name)
{
    ModelPartParser parser(input);
    parseXml(input, package, name, std::bind_front(&ModelPartParser::visit, &parser),
             std::bind_front(&ModelPartParser::leave, &parser));
    return std::move(parser.part);
}

} // namespace tessera::threemf
