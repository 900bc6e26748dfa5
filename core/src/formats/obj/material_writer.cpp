#include "formats/obj/material_writer.h"

#include "base/os.h"
#include "base/srgb.h"
#include "base/text.h"
#include "formats/obj/source.h"
#include "formats/shaded_images.h"
#include "images/images.h"

#include <algorithm>
#include <map>
#include <set>

namespace tessera::inline formats {
namespace {

/// For each material. Some readers fail on a map's options, so clamping is asked for only where it would show.
std::vector<bool> findClamped(const Model& model)
{
    std::vector<bool> clamped(model.materials.size());
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            const Attribute* uvs = primitive.mesh.find(attribute::texCoord);
            if (primitive.material < 0 || !uvs)
                continue;
            const TextureMap& map = model.materials[primitive.material].baseColorMap;
            const auto isOutside = [](float value) { return value < 0 || value > 1; };
            if (map.wrapU == Wrap::Clamp && map.wrapV == Wrap::Clamp &&
                (map.uvTransform != glm::mat3(1) || std::ranges::any_of(uvs->values, isOutside)))
                clamped[primitive.material] = true;
        }
    }
    return clamped;
}

/// The statements of the properties beside the base colour that differ between two materials.
std::set<std::string> changedFinish(const Material& now, const Material& before)
{
    std::set<std::string> keywords;
    if (now.emission != before.emission)
        keywords.insert("ke");
    if (now.emissionMap != before.emissionMap || (now.emission == glm::vec3(0)) != (before.emission == glm::vec3(0)))
        keywords.insert("map_ke");
    if (now.specularMap != before.specularMap)
        keywords.insert("map_ks");
    if (now.normalMap != before.normalMap || now.normalScale != before.normalScale)
        keywords.insert({"map_bump", "bump", "norm"});
    if (now.metalness != before.metalness || now.metalRoughnessMap != before.metalRoughnessMap ||
        (now.metalRoughnessMap.image && now.roughness != before.roughness))
        keywords.insert({"pm", "map_pm", "map_pr"});
    if (now.roughness != before.roughness)
        keywords.insert("pr");
    return keywords;
}

class MaterialWriter {
public:
    MaterialWriter(const Edits& edits, Bytes& out, Output& output)
        : m_edits(edits), m_source(sourceAs<ObjSource>(edits.model)), m_out(out), m_output(output),
          m_clamped(findClamped(edits.model)), m_shaded(edits.model, output)
    {
    }

    void write(std::size_t index, const std::string& name)
    {
        m_out.print("{}newmtl {}\n", index > 0 ? "\n" : "", name);
        if (const Material* before = asRead(m_edits.original.materials, m_edits.materials, index))
            writeEdited(index, *before, name);
        else
            writeNew(index, name);
    }

private:
    void writeNew(std::size_t index, const std::string& name)
    {
        const Material& material = m_edits.model.materials[index];
        putColor("Kd", colorOf(index));
        m_out.put("Ks 0.2 0.2 0.2\n");
        putShininess(material);
        putOpacity(material);
        m_out.put("illum 2\n");
        putMap(index, name);
        putFinish(index, changedFinish(material, {}));
    }

    void writeEdited(std::size_t index, const Material& before, const std::string& name)
    {
        const Material& material = m_edits.model.materials[index];
        const bool recolored = colorOf(index) != glm::vec3(before.color);
        const bool roughened = material.roughness != before.roughness;
        const bool faded = material.color.a != before.color.a;
        const bool remapped = !keepsMaps(m_edits, index);
        // The mesh's coordinates are then written through the transform, which the other maps must not repeat.
        const bool losesTransform = remapped && material.baseColorMap.uvTransform != glm::mat3(1);
        std::set<std::string> changed = changedFinish(material, before);
        if (losesTransform)
            changed.merge(changedFinish(material, {}));
        for (const ObjSource::Statement& statement : m_source->materials[m_edits.materials.entryOf[index]]) {
            const std::string keyword = lowerCase(statement.text.substr(0, statement.text.find(' ')));
            const bool isOutdated =
                (recolored && keyword == "kd") || (remapped && (keyword == "map_kd" || keyword == "map_d")) ||
                (roughened && (keyword == "ns" || keyword == "pr")) || (faded && (keyword == "d" || keyword == "tr"));
            if (isOutdated || changed.contains(keyword))
                continue;
            if (!statement.image)
                m_out.print("{}\n", statement.text);
            else
                m_out.print("{} {}\n", statement.text, fileOf(*statement.image));
        }
        if (recolored)
            putColor("Kd", colorOf(index));
        if (roughened)
            putShininess(material);
        if (faded)
            putOpacity(material);
        if (remapped)
            putMap(index, name);
        putFinish(index, changed);
    }

    /// Some readers let a map take the colour's place, so a map that is made for the occlusion has the colour in it.
    [[nodiscard]] glm::vec3 colorOf(std::size_t index)
    {
        const Material& material = m_edits.model.materials[index];
        return !material.baseColorMap.image && m_shaded.fileOf(int(index)) ? glm::vec3(1) : glm::vec3(material.color);
    }

    void putColor(std::string_view keyword, const glm::vec3& color)
    {
        m_out.print("{} {:.6g} {:.6g} {:.6g}\n", keyword, toSrgb(color.r), toSrgb(color.g), toSrgb(color.b));
    }

    void putShininess(const Material& material)
    {
        m_out.print("Ns {:.0f}\n", std::min(1000.0, 2 / std::pow(std::max(material.roughness, 0.1F), 4) - 2));
    }

    void putOpacity(const Material& material) { m_out.print("d {:.6g}\n", material.color.a); }

    void putMap(std::size_t index, const std::string& name)
    {
        const Material& material = m_edits.model.materials[index];
        const std::string* shaded = m_shaded.fileOf(int(index));
        if (!material.baseColorMap.image && !shaded)
            return;
        const char* options = m_clamped[index] ? "-clamp on " : "";
        const std::string& file = shaded ? *shaded : fileOf(*material.baseColorMap.image);
        m_out.print("map_Kd {}{}\n", options, file);
        if (material.imageHasAlpha)
            m_out.print("map_d {}{}\n", options, file);
        if (material.baseColorMap.wrapU == Wrap::Mirror || material.baseColorMap.wrapV == Wrap::Mirror)
            m_output.warn(fmt::format("OBJ cannot hold the mirroring of the texture in {}.", name));
    }

    void putFinish(std::size_t index, const std::set<std::string>& keywords)
    {
        const Material& material = m_edits.model.materials[index];
        if (keywords.contains("ke"))
            putColor("Ke", material.emission);
        // Readers take a map without a factor to glow at full strength.
        if (keywords.contains("map_ke") && material.emission != glm::vec3(0))
            putOtherMap("map_Ke", material.emissionMap, index);
        if (keywords.contains("map_ks"))
            putOtherMap("map_Ks", material.specularMap, index);
        // Blender knows only the first name, and three.js takes that for heights unless it finds the second.
        if (keywords.contains("norm")) {
            putOtherMap(material.normalScale == 1 ? "map_Bump"
                                                  : fmt::format("map_Bump -bm {:.6g}", material.normalScale),
                        material.normalMap, index);
            putOtherMap("norm", material.normalMap, index);
        }
        // Ns ends at 1,000, which is still rough.
        constexpr float smoothestByShininess = 0.22F;
        if (keywords.contains("pr") && (material.metalness > 0 || material.roughness < smoothestByShininess))
            m_out.print("Pr {:.6g}\n", material.roughness);
        if (keywords.contains("pm")) {
            m_out.print("Pm {:.6g}\n", material.metalness);
            putOtherMap("map_Pr", channelMap(material.metalRoughnessMap, 1, material.roughness), index);
            putOtherMap("map_Pm", channelMap(material.metalRoughnessMap, 2, material.metalness), index);
        }
    }

    /// A grey map of green or blue. It stands in for the factor, so it has that in it.
    TextureMap channelMap(TextureMap packed, int channel, float factor)
    {
        if (!packed.image)
            return packed;
        SharedImageFile& grey = m_channels[{packed.image.get(), channel, factor}];
        if (!grey)
            grey = shareImageFile(channel == 1 ? "roughness" : "metalness",
                                  channelOf(packed.image->bytes, channel, factor));
        if (grey->bytes.empty())
            m_output.warn(
                fmt::format("the {} map {} is left out, as it cannot be decoded.", grey->name, packed.image->name));
        packed.image = grey->bytes.empty() ? nullptr : grey;
        return packed;
    }

    void putOtherMap(const std::string& start, const TextureMap& map, std::size_t index)
    {
        if (!map.image)
            return;
        const Material& material = m_edits.model.materials[index];
        // The coordinates that are written have been through the base colour's transform, unless that is kept too.
        const glm::mat3 applied = keepsMaps(m_edits, index) ? glm::mat3(1) : material.baseColorMap.uvTransform;
        const glm::mat3 rest = map.uvTransform == applied ? glm::mat3(1) : map.uvTransform * glm::inverse(applied);
        if (map.texCoordSet != material.baseColorMap.texCoordSet ||
            !(std::abs(rest[0].y) + std::abs(rest[1].x) < 1e-6F)) {
            m_output.warn(fmt::format("OBJ cannot hold the map {} of {}, which does not lie as its colour does.",
                                      map.image->name, material.name));
            return;
        }
        const std::string placing = rest == glm::mat3(1)
                                        ? ""
                                        : fmt::format("-s {:.6g} {:.6g} 1 -o {:.6g} {:.6g} 0 ", rest[0].x, rest[1].y,
                                                      rest[2].x, 1 - rest[1].y - rest[2].y);
        const bool clamps = m_clamped[index] && map.wrapU == Wrap::Clamp && map.wrapV == Wrap::Clamp;
        m_out.print("{} {}{}{}\n", start, clamps ? "-clamp on " : "", placing, fileOf(*map.image));
    }

    /// Writes the image the first time that it is asked for.
    const std::string& fileOf(const EncodedImage& image)
    {
        std::string& name = m_files[&image];
        if (!name.empty())
            return name;
        // An image that was written for this file before keeps its name.
        const std::string prefix = m_output.path().stem().string() + "_";
        const std::filesystem::path original =
            os::pathOf(image.name.substr(image.name.starts_with(prefix) ? prefix.size() : 0));
        const auto type = identifyImage(image.bytes);
        return name = m_output.copyBeside(fmt::format("_{}", image.name.empty() ? "texture" : original.stem().string()),
                                          type ? type->extension : ".bin", image.bytes);
    }

    const Edits& m_edits;
    const ObjSource* m_source;
    Bytes& m_out;
    Output& m_output;
    std::vector<bool> m_clamped;
    ShadedImages m_shaded;
    std::map<const EncodedImage*, std::string> m_files;
    std::map<std::tuple<const EncodedImage*, int, float>, SharedImageFile> m_channels;
};

} // namespace

bool keepsMaps(const Edits& edits, std::size_t index)
{
    const Material& material = edits.model.materials[index];
    const Material* before = asRead(edits.original.materials, edits.materials, index);
    return before && !isShadedInBaseImage(material) && material.baseColorMap == before->baseColorMap &&
           material.imageHasAlpha == before->imageHasAlpha;
}

std::vector<std::string> materialNames(const Model& model)
{
    std::vector<std::string> names;
    std::set<std::string> taken;
    for (const Material& material : model.materials) {
        std::string name = singleLine(material.name);
        if (name.empty() || name.ends_with('\\'))
            name += "material";
        while (!taken.insert(name).second)
            name += fmt::format("_{}", names.size());
        names.push_back(name);
    }
    return names;
}

void writeMaterialLibrary(const Edits& edits, const std::vector<std::string>& names, Bytes& out, Output& output)
{
    MaterialWriter writer(edits, out, output);
    for (std::size_t index = 0; index < names.size(); ++index)
        writer.write(index, names[index]);
}

} // namespace tessera::inline formats
