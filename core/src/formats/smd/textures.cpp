#include "formats/smd/textures.h"

#include "base/files.h"
#include "base/text.h"
#include "formats/io/text_reader.h"
#include "images/images.h"

namespace tessera::smd {
namespace {

namespace fs = std::filesystem;

/// Calls `use` with each file of these names, until it gives a texture.
template <class Use>
std::optional<Texture> tryFiles(Input& input, const TextureFolders& place, std::span<const fs::path> names,
                                const Use& use)
{
    for (const fs::path& name : names) {
        for (const fs::path& folder : place.folders) {
            const fs::path file = input.finder->resolve(place.root, (folder / name).lexically_normal());
            const auto found = input.finder->admit(input.path.string(), file, FileFinder::Trust::Checked);
            if (std::optional<Texture> texture = found ? use(*found) : std::nullopt)
                return texture;
        }
    }
    return std::nullopt;
}

std::optional<Texture> findImageNamed(Input& input, const TextureFolders& place, const fs::path& name)
{
    std::vector<fs::path> names;
    for (const fs::path& form : name.has_parent_path() ? std::vector{name, name.filename()} : std::vector{name}) {
        if (lowerExtension(form) != ".vmt")
            names.push_back(form);
        for (const fs::path& stem : {form, fs::path(form).replace_extension()}) {
            for (const char* extension : {".png", ".tga", ".jpg", ".jpeg", ".bmp", ".vtf"})
                names.emplace_back(stem.string() + extension);
        }
    }
    return tryFiles(input, place, names, [&](const fs::path& file) -> std::optional<Texture> {
        Input::FoundImage read = input.readImage(file);
        if (read.image)
            return Texture{file, read.image};
        input.warn(fmt::format("the texture {} {}.", excerpt(file.filename().string()), read.fault));
        return std::nullopt;
    });
}

/// The first value of each key, wherever it stands, with the keys in lower case.
std::map<std::string, std::string> readVmtValues(Input& input, const fs::path& file)
{
    std::map<std::string, std::string> values;
    try {
        const Input vmt(file, input);
        for (TextReader text(vmt, {"/"}); text.nextLine();) {
            const std::string key = lowerCase(text.name());
            values.try_emplace(key, text.name());
        }
    } catch (const FileError& error) {
        input.warn(fmt::format("a material is read only in part: {}", error.what()));
    }
    return values;
}

SharedImageFile findNormals(Input& input, const TextureFolders& roots, const std::string& name)
{
    const std::optional<Texture> found = findImageNamed(input, roots, relativePathOf(name));
    const RgbaImage normals = found ? decodeTexture(found->image->bytes) : RgbaImage();
    if (!normals.pixels) {
        input.warn(fmt::format("the normal map {} is missing.", excerpt(name)), DiagnosticCode::MissingFile);
        return nullptr;
    }
    // Source's green points down the image.
    const auto flipped = [](const glm::u8vec4& pixel) { return glm::u8vec4(pixel.r, 255 - pixel.g, pixel.b, pixel.a); };
    return shareImageFile(found->file.stem().string() + ".png",
                          encodePng(transformImage<glm::u8vec4>(normals, flipped)));
}

std::optional<Texture> followVmt(Input& input, const TextureFolders& place, const fs::path& file)
{
    std::map<std::string, std::string> values = readVmtValues(input, file);
    const fs::path name = relativePathOf(values[values.contains("$basetexture") ? "$basetexture" : "$iris"]);
    if (name.empty())
        return std::nullopt;
    // The name is from the game's folder of materials, wherever that is.
    const TextureFolders roots{place.root,
                               {"", "materials", "materialsrc", file.parent_path().lexically_relative(place.root)}};
    std::optional<Texture> texture = findImageNamed(input, roots, name);
    if (texture) {
        texture->hasAlpha = values["$alphatest"] == "1" || values["$translucent"] == "1";
        texture->alphaCutoff = values["$alphatest"] == "1" ? std::optional(0.5F) : std::nullopt;
        texture->isDoubleSided = values["$nocull"] == "1";
        // A self-shadowing one holds no normals.
        if (!values["$bumpmap"].empty() && values["$ssbump"] != "1")
            texture->normals = findNormals(input, roots, values["$bumpmap"]);
    }
    return texture;
}

} // namespace

std::optional<Texture> findTexture(Input& input, const TextureFolders& place, std::string_view material)
{
    const fs::path name = relativePathOf(material);
    const fs::path vmt = fs::path(name).replace_extension(".vmt");
    const auto follow = [&](const fs::path& file) { return followVmt(input, place, file); };
    std::optional<Texture> texture = tryFiles(input, place, {&vmt, 1}, follow);
    return texture ? texture : findImageNamed(input, place, name);
}

void addMaterial(Input& input, const std::string& name, std::optional<Texture> texture)
{
    Model& model = input.result.model;
    Material& material = model.materials.emplace_back(Material{name});
    if (!texture) {
        input.result.missingTextures.push_back(name);
        return;
    }
    material.baseColorMap.image = texture->image;
    material.imageHasAlpha = texture->hasAlpha;
    material.alphaCutoff = texture->alphaCutoff;
    material.blendsAlpha = texture->hasAlpha && !texture->alphaCutoff;
    material.normalMap.image = texture->normals;
    material.isDoubleSided = texture->isDoubleSided ? std::optional(true) : std::nullopt;
}

} // namespace tessera::smd
