#include "formats/obj/material_library.h"

#include "base/srgb.h"
#include "base/text.h"
#include "formats/output.h"
#include "images/images.h"

#include <algorithm>

namespace tessera {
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

/// Reads the options before a map's file name, and applies those that a Material has.
void readMapOptions(TextReader& text, Material& material)
{
    glm::vec2 scale(1);
    glm::vec2 offset(0);
    for (TextReader ahead = text; ahead.word().starts_with('-') && !ahead.atEnd(); ahead = text) {
        const std::string option = lowerCase(text.word());
        glm::vec2 ignored;
        glm::vec2& target = option == "-s" ? scale : option == "-o" ? offset : ignored;
        if (!nextIsNumber(text) && lowerCase(text.word()) == "on" && option == "-clamp")
            material.wrapU = material.wrapV = Wrap::Clamp;
        for (int k = 0; k < 3 && nextIsNumber(text); ++k)
            (k < 2 ? target[k] : ignored[0]) = text.number("a number");
    }
    material.uvTransform = {scale.x, 0, 0, 0, scale.y, 0, offset.x, 1 - scale.y - offset.y, 1}; // V is flipped
}

/// Returns whether a Material holds what the statement says.
bool readProperty(TextReader& text, const std::string& keyword, Material& material)
{
    if (keyword == "kd" && !text.accept("spectral") && !text.accept("xyz")) {
        for (int k = 0; k < 3; ++k)
            material.color[k] =
                k > 0 && text.atEnd() ? material.color[0] : toLinear(std::clamp(text.number("a colour"), 0.0F, 1.0F));
    } else if (keyword == "d") {
        text.accept("-halo");
        material.color.a = std::clamp(text.number("an opacity"), 0.0F, 1.0F);
    } else if (keyword == "ns") {
        material.roughness = std::pow(2 / (std::max(text.number("a shininess"), 0.0F) + 2), 0.25F);
    } else {
        return keyword == "illum";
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
                                     excerpt(name)));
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
        if (lowerCase(keyword) == "newmtl") {
            material = find(unquoted(text.rest()));
        } else if (material < 0) {
            text.fail("this is no material library, as it does not start with 'newmtl'. Correct the 'mtllib' line that "
                      "names it.");
        } else if (isMap(lowerCase(keyword))) {
            readMap(library, text, keyword, material);
        } else {
            m_source.materials[material].push_back({singleLine(line)});
            if (lowerCase(keyword) == "d")
                m_hasOpacity.insert(material);
            if (lowerCase(keyword) == "tr")
                readTransparency(text, material);
            else if (!readProperty(text, lowerCase(keyword), m_input.result.model.materials[material]))
                m_beyondModel.emplace(keyword);
        }
    }
}

void MaterialLibrary::readMap(Input& library, TextReader& text, std::string_view keyword, int index)
{
    Model& model = m_input.result.model;
    const bool isBaseColor = lowerCase(keyword) == "map_kd";
    Material other;
    readMapOptions(text, isBaseColor ? model.materials[index] : other);
    std::string_view name = text.rest();
    const std::string start = singleLine({keyword.data(), name.data()});
    if (!library.findFile(unquoted(name), FileFinder::Trust::Checked))
        name = name.substr(0, name.find(" #"));
    name = unquoted(name);
    const auto [entry, isNew] = m_images.try_emplace(std::string(name), -1);
    if (Input::FoundImage found = isNew ? library.findImage(name) : Input::FoundImage(); found.image) {
        entry->second = int(m_source.images.size());
        m_source.images.push_back(std::move(*found.image));
    } else if (isNew) {
        m_input.warn(fmt::format("the texture {} {}.", excerpt(name), found.cause()));
    }
    if (entry->second < 0) {
        m_source.materials[index].push_back({fmt::format("{} {}", start, singleLine(name))});
        return;
    }
    m_source.materials[index].push_back({start, entry->second});
    if (isBaseColor || lowerCase(keyword) == "map_d")
        m_mapOptions[index].insert(singleLine(start.substr(std::min(keyword.size(), start.size()))));
    if (isBaseColor)
        model.materials[index].image = entry->second;
    else if (lowerCase(keyword) == "map_d")
        m_opacityMaps[index] = entry->second;
    else
        m_beyondModel.emplace(keyword);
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

int MaterialLibrary::addImage(int color, int opacity)
{
    std::vector<EncodedImage>& images = m_input.result.model.images;
    EncodedImage image = m_source.images[color >= 0 ? color : opacity];
    if (opacity >= 0 && opacity != color) {
        std::string both =
            withOpacityMap(color >= 0 ? std::string_view(image.bytes) : "", m_source.images[opacity].bytes);
        if (both.empty())
            m_beyondModel.emplace("map_d");
        else
            image.bytes = std::move(both);
    }
    images.push_back(std::move(image));
    m_source.baseColorImages.push_back(color >= 0 ? color : opacity);
    return int(images.size()) - 1;
}

void MaterialLibrary::finish()
{
    applyTransparencies();
    Model& model = m_input.result.model;
    std::map<std::pair<int, int>, int> added;
    for (std::size_t index = 0; index < model.materials.size(); ++index) {
        Material& material = model.materials[index];
        const int color = material.image;
        const int opacity = m_opacityMaps.contains(int(index)) ? m_opacityMaps[int(index)] : -1;
        if (color < 0 && opacity < 0)
            continue;
        const auto [entry, isNew] = added.try_emplace({color, opacity});
        if (isNew)
            entry->second = addImage(color, opacity);
        material.image = entry->second;
        material.imageHasAlpha = opacity >= 0;
        if (const std::set<std::string>& options = m_mapOptions[int(index)];
            options.size() > 1 || (color < 0 && !options.contains("")))
            m_beyondModel.emplace("the options of map_d");
        // Some exporters mean "the map alone" by black.
        if (color >= 0 && glm::vec3(material.color) == glm::vec3(0))
            material.color = {1, 1, 1, material.color.a};
    }
    if (!m_beyondModel.empty())
        m_source.beyondModel.push_back(
            fmt::format("the materials' {}", listNames({m_beyondModel.begin(), m_beyondModel.end()})));
}

} // namespace tessera
