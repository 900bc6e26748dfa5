#include "formats/obj/material_library.h"

#include "base/srgb.h"
#include "base/text.h"
#include "formats/io/output.h"

#include <algorithm>

namespace tessera::inline formats {
namespace {

bool isMap(const std::string& keyword)
{
    return keyword.starts_with("map_") || keyword == "bump" || keyword == "disp" || keyword == "decal" ||
           keyword == "refl" || keyword == "norm";
}

bool nextIsNumber(TextReader text)
{
    const std::string_view field = text.word();
    return !field.empty() && field.find_first_not_of("0123456789.+-eE") == field.npos && !text.atEnd();
}

std::optional<SeparateMaps::Kind> kindOfMap(const std::string& keyword)
{
    using enum SeparateMaps::Kind;
    static const std::map<std::string, SeparateMaps::Kind> kinds = {
        {"bump", Bump},        {"map_bump", Bump},    {"norm", Normal},     {"map_ke", Emission},
        {"map_pm", Metalness}, {"map_pr", Roughness}, {"map_ks", Specular}, {"map_d", Opacity}};
    const auto found = kinds.find(keyword);
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

/// What stands before a map's file name, as far as a Material holds it.
struct MapOptions {
    TextureMap mapping;
    std::optional<float> bumpScale;
};

MapOptions readMapOptions(TextReader& text)
{
    MapOptions options;
    glm::vec2 scale(1);
    glm::vec2 offset(0);
    for (TextReader ahead = text; ahead.word().starts_with('-') && !ahead.atEnd(); ahead = text) {
        const std::string option = lowerCase(text.word());
        glm::vec2 other(1);
        glm::vec2& target = option == "-s" ? scale : option == "-o" ? offset : other;
        if (!nextIsNumber(text) && lowerCase(text.word()) == "on" && option == "-clamp")
            options.mapping.wrapU = options.mapping.wrapV = Wrap::Clamp;
        for (int k = 0; k < 3 && nextIsNumber(text); ++k)
            (k < 2 ? target[k] : other[1]) = text.number("a number");
        if (option == "-bm")
            options.bumpScale = other.x;
    }
    options.mapping.uvTransform = {scale.x, 0, 0, 0, scale.y, 0, offset.x, 1 - scale.y - offset.y, 1}; // V is flipped
    return options;
}

/// One number stands for a grey.
glm::vec3 readColor(TextReader& text, float most)
{
    glm::vec3 color;
    for (int k = 0; k < 3; ++k)
        color[k] = k > 0 && text.atEnd() ? color[0] : toLinear(std::clamp(text.number("a colour"), 0.0F, most));
    return color;
}

/// Returns whether a Material holds what the statement says.
bool readProperty(TextReader& text, const std::string& keyword, Material& material)
{
    if (keyword == "kd" && !text.accept("spectral") && !text.accept("xyz")) {
        material.color = {readColor(text, 1), material.color.a};
    } else if (keyword == "d") {
        text.accept("-halo");
        material.color.a = std::clamp(text.number("an opacity"), 0.0F, 1.0F);
    } else if (keyword == "ns") {
        material.roughness = roughnessOfShininess(text.number("a shininess"));
    } else {
        return keyword == "illum";
    }
    return true;
}

/// The same for statements that many exporters fill with anything, since few programs read them.
bool readOptionalProperty(TextReader text, const std::string& keyword, Material& material)
{
    try {
        if (keyword == "ke")
            material.emission = readColor(text, 1000);
        else if (keyword == "pm" || keyword == "pr")
            (keyword == "pm" ? material.metalness : material.roughness) =
                std::clamp(text.number("a number"), 0.0F, 1.0F);
        else
            return false;
    } catch (const FileError&) {
        return false;
    }
    return true;
}

} // namespace

int MaterialLibrary::find(std::string_view name)
{
    // "Material #7" is a name, but in "wood # oak" there may be a comment.
    if (const auto plain = m_materials.find(singleLine(name.substr(0, name.find(" # ")))); plain != m_materials.end())
        return plain->second;
    Model& model = m_input.result.model;
    const auto [entry, isNew] = m_materials.try_emplace(std::string(name), int(model.materials.size()));
    if (isNew) {
        model.materials.push_back({entry->first});
        m_source.materials.emplace_back();
    }
    return entry->second;
}

void MaterialLibrary::load(std::string_view names)
{
    if (const auto whole = m_input.findFile(unquoted(names), FileFinder::Trust::Checked))
        return read(*whole);
    while (!names.empty()) {
        const std::size_t end = names.starts_with('"') ? std::min(names.find('"', 1), names.size()) + 1
                                                       : std::min(lowerCase(names).find(".mtl "), names.size()) + 4;
        const std::string name(unquoted(singleLine(names.substr(0, end))));
        names.remove_prefix(std::min(names.find_first_not_of(" \t", end), names.size()));
        if (const auto file = m_input.findFile(name, FileFinder::Trust::Checked))
            read(*file);
        else
            m_input.warn(fmt::format("the material library {} is missing, so its materials have only their names.",
                                     excerpt(name)),
                         DiagnosticCode::MissingFile);
    }
}

void MaterialLibrary::read(const std::filesystem::path& path)
{
    if (!m_files.insert(path).second)
        return;
    Input library(path, m_input);
    TextReader text(library, {"#", true});
    int material = -1;
    while (text.nextLine()) {
        const std::string_view line = TextReader(text).rest();
        const std::string_view keyword = text.word();
        const std::string lower = lowerCase(keyword);
        if (lower == "newmtl") {
            material = find(unquoted(text.rest()));
        } else if (material < 0) {
            text.fail("this is no material library, as it does not start with 'newmtl'. Correct the 'mtllib' line that "
                      "names it.");
        } else if (isMap(lower)) {
            readMap(library, text, keyword, material);
        } else {
            m_source.materials[material].push_back({singleLine(line)});
            if (lower == "d")
                m_hasOpacity.insert(material);
            if (lower == "pr")
                m_hasRoughness.insert(material);
            if (lower == "ns" && m_hasRoughness.contains(material))
                continue;
            if (lower == "tr")
                readTransparency(text, material);
            else if (Material& read = m_input.result.model.materials[material];
                     !readOptionalProperty(text, lower, read) && !readProperty(text, lower, read))
                m_beyondModel.emplace(keyword);
        }
    }
}

void MaterialLibrary::readMap(Input& library, TextReader& text, std::string_view keyword, int index)
{
    Model& model = m_input.result.model;
    const bool isBaseColor = lowerCase(keyword) == "map_kd";
    MapOptions options = readMapOptions(text);

    std::string_view name = text.rest();
    const std::string start = singleLine({keyword.data(), name.data()});
    if (!library.findFile(unquoted(name), FileFinder::Trust::Checked))
        name = name.substr(0, name.find(" #"));
    name = unquoted(name);
    const auto [entry, isNew] = m_images.try_emplace(std::string(name));
    if (isNew) {
        const Input::FoundImage found = library.findImage(name);
        entry->second = found.image;
        if (!found.image)
            m_input.warn(fmt::format("the texture {} {}.", excerpt(name), found.cause()), found.code());
    }
    options.mapping.image = entry->second;
    if (isBaseColor)
        model.materials[index].baseColorMap = options.mapping;
    if (!entry->second) {
        m_source.materials[index].push_back({fmt::format("{} {}", start, singleLine(name))});
        return;
    }
    m_source.materials[index].push_back({start, entry->second});
    if (const auto kind = kindOfMap(lowerCase(keyword))) {
        m_otherMaps.add(index, *kind, options.mapping);
        if (kind == SeparateMaps::Kind::Bump && options.bumpScale)
            model.materials[index].normalScale = *options.bumpScale;
    } else if (!isBaseColor) {
        m_beyondModel.emplace(keyword);
    }
}

void MaterialLibrary::readTransparency(TextReader& text, int material)
{
    try {
        const float transparency = text.number("a transparency");
        m_transparencies[material] = std::clamp(transparency, 0.0F, 1.0F);
    } catch (const FileError&) {
        m_input.warn(fmt::format("'Tr' in {} is no plain number, so it does not count.",
                                 excerpt(m_input.result.model.materials[material].name)));
    }
}

void MaterialLibrary::applyTransparencies()
{
    for (const auto& [index, transparency] : m_transparencies) {
        Material& material = m_input.result.model.materials[index];
        if (m_hasOpacity.contains(index))
            continue;
        // Some exporters write the opacity under this name, and nobody means a surface to be invisible.
        if (transparency < 1)
            material.color.a = 1 - transparency;
        else
            m_input.warn(fmt::format("'Tr 1' in {} is taken to mean opaque.", excerpt(material.name)));
    }
}

void MaterialLibrary::finish()
{
    applyTransparencies();
    Model& model = m_input.result.model;
    // Some exporters mean "the map alone" by black.
    for (Material& material : model.materials) {
        if (material.baseColorMap.image && glm::vec3(material.color) == glm::vec3(0))
            material.color = {1, 1, 1, material.color.a};
    }
    m_otherMaps.applyTo(m_input);
    if (m_otherMaps.dropsOpacity)
        m_beyondModel.emplace("map_d");
    if (m_otherMaps.movesOpacity)
        m_beyondModel.emplace("the options of map_d");
    if (!m_beyondModel.empty())
        m_source.beyondModel.push_back(
            fmt::format("the materials' {}", listNames({m_beyondModel.begin(), m_beyondModel.end()})));
}

} // namespace tessera::inline formats
