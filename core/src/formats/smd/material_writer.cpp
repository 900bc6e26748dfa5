#include "formats/smd/material_writer.h"

#include "base/os.h"
#include "base/text.h"
#include "formats/engine.h"
#include "formats/shaded_images.h"
#include "images/images.h"
#include "images/paletted.h"
#include "images/vtf.h"
#include "mesh/vertices.h"

#include <algorithm>
#include <cfloat>

namespace tessera::smd {
namespace {

RgbaImage tinted(const RgbaImage& picture, const Material& material)
{
    std::array<std::array<std::uint8_t, 256>, 4> tables{};
    for (int value = 0; value < 256; ++value) {
        const glm::vec4 color = glm::clamp(material.color, 0.0F, 1.0F);
        for (int k = 0; k < 3; ++k)
            tables[k][value] = std::uint8_t(std::lround(255 * toSrgb(toLinear(float(value) / 255) * color[k])));
        const float alpha = material.imageHasAlpha ? float(value) / 255 * color.a : 1;
        const float shown = !material.alphaCutoff ? alpha : alpha >= *material.alphaCutoff ? 1 : 0;
        tables[3][value] = std::uint8_t(std::lround(255 * shown));
    }
    return transformImage<glm::u8vec4>(picture, [&](const glm::u8vec4& pixel) {
        return glm::u8vec4(tables[0][pixel.r], tables[1][pixel.g], tables[2][pixel.b], tables[3][pixel.a]);
    });
}

/// The compiler lays a repeating texture out in full, and refuses one of more than 640 × 480 bytes with its palette.
glm::ivec2 sizeForGoldSrc(const RgbaImage& picture, const glm::dvec2& repeats)
{
    const glm::dvec2 size = glm::min(glm::dvec2(picture.size), 512.0);
    const glm::dvec2 laidOut = size * repeats + 4.0;
    const double room = std::sqrt((640 * 480 - 768) / (laidOut.x * laidOut.y));
    return room >= 1 ? glm::ivec2(size) : glm::max(glm::ivec2(size * room / 16.0) * 16, 16);
}

RgbaImage fitForSource(const RgbaImage& image, Content content)
{
    const auto fit = [](int side) { return std::clamp(std::bit_ceil(unsigned(side)), 4U, 4096U); };
    return resized(image, {fit(image.size.x), fit(image.size.y)}, content);
}

} // namespace

MaterialWriter::MaterialWriter(const Model& model, const FlattenedModel& flattened, Engine engine, Output& output)
    : m_model(model), m_flattened(flattened), m_engine(engine), m_output(output),
      m_uniqueNames(limitsOf(engine).materialName)
{
}

std::string MaterialWriter::folder() const
{
    return "models/" + lowerCase(plainName(m_output.path().stem().string(), "-"));
}

const std::string& MaterialWriter::nameOf(int material)
{
    const auto [entry, isNew] = m_names.try_emplace(material);
    if (!isNew)
        return entry->second;
    Material named = material < 0 ? Material{"default"} : m_model.materials[material];
    const std::string given = singleLine(named.name);
    named.name = given.empty() ? fmt::format("material{}", material) : given;
    entry->second = m_engine == Engine::GoldSrc ? writeForGoldSrc(material, named) : writeForSource(named);
    if (material >= 0 && !given.empty() && entry->second != given)
        m_output.warn(fmt::format("the material {} is now {}, as {}.", given, entry->second,
                                  m_engine == Engine::GoldSrc ? "GoldSrc knows it by its texture's file"
                                                              : "the compiler would cut, merge or reject its name"));
    return entry->second;
}

RgbaImage MaterialWriter::pictureOf(const Material& material) const
{
    const SharedImageFile& base = material.baseColorMap.image;
    const std::string_view bytes = base ? std::string_view(base->bytes) : "";
    RgbaImage picture =
        isShadedInBaseImage(material)
            ? decodeTexture(withOcclusion(bytes, material.bakedOcclusionMap.image->bytes, m_output.sideJob()))
            : decodeTexture(bytes);
    if (!picture.pixels && base)
        m_output.warn(fmt::format("the texture of {} cannot be decoded, so it gets a plain one.", material.name));
    if (!picture.pixels)
        picture = generateImage<glm::u8vec4>({16, 16}, [](const glm::ivec2&) { return glm::u8vec4(255); });
    return tinted(picture, material);
}

/// How often the compiler may lay the texture out along each axis.
glm::dvec2 MaterialWriter::repeatsOf(int material, const std::string& name) const
{
    glm::vec2 low(FLT_MAX);
    glm::vec2 high(-FLT_MAX);
    for (const FlattenedModel::PlacedMesh& piece : m_flattened.pieces) {
        for (const glm::vec2& uv :
             piece.material == material ? texCoordsOf(*piece.mesh, 0) : std::span<const glm::vec2>()) {
            low = glm::min(low, uv);
            high = glm::max(high, uv);
        }
    }
    if (std::min(low.x, low.y) < -1 || std::max(high.x, high.y) > 2)
        m_output.warn(fmt::format(
            "the texture coordinates of {} go beyond −1 to 2, where GoldSrc's compiler clamps them.", name));
    return glm::clamp(glm::dvec2(high) - glm::dvec2(low), 1.0, 3.0);
}

std::string MaterialWriter::writeForGoldSrc(int index, const Material& material)
{
    const RgbaImage picture = pictureOf(material);
    const glm::ivec2 size = sizeForGoldSrc(picture, repeatsOf(index, material.name));
    if (size != picture.size)
        m_output.warn(fmt::format("the texture of {} is resized from {}×{} to {}×{}, which GoldSrc's compiler takes.",
                                  material.name, picture.size.x, picture.size.y, size.x, size.y));
    if (material.normalMap.image || material.isDoubleSided.value_or(false))
        m_output.warn(fmt::format("GoldSrc cannot hold the {} of {}.",
                                  material.normalMap.image ? "normal map" : "double-sidedness", material.name));
    std::string name = plainName(material.name.substr(0, lowerCase(material.name).rfind(".bmp")), "-");
    // The compiler takes that word as an order to ignore the texture coordinates, which only one of its own names
    // means.
    const bool isEnginesName = lowerCase(material.name).ends_with(".bmp");
    for (std::size_t at = 0; !isEnginesName && (at = lowerCase(name).find("chrome")) != std::string::npos;)
        name = fmt::format("{}_{}", name.substr(0, at + 5), name.substr(at + 5));
    const std::size_t room = 52 - std::min<std::size_t>(m_output.path().stem().string().size(), 48);
    auto [stream, file] = m_output.addBeside(fmt::format("_{}", UniqueNames(room).take(name)), ".bmp");
    const RgbaImage fitted = resized(picture, size);
    stream.put(encodePalettedBmp(fitted));
    if (hasTransparency(fitted))
        m_masked.push_back(file);
    return file;
}

std::string MaterialWriter::writeForSource(const Material& material)
{
    // The compiler would take "end" for the end of the block.
    const std::string plain = plainName(material.name, "-");
    std::string name = m_uniqueNames.take(lowerCase(plain) == "end" ? plain + "_" : plain);
    const RgbaImage fitted = fitForSource(pictureOf(material), Content::Colors);
    // On Linux, the engine looks for files in lower case.
    const std::string place = folder() + "/" + lowerCase(name);
    m_output.copyBelow(os::pathOf("materials/" + place + ".vtf"), encodeVtf(fitted));
    const char* alpha = !hasTransparency(fitted) ? ""
                        : material.alphaCutoff   ? "\t$alphatest 1\r\n"
                                                 : "\t$translucent 1\r\n";
    const char* sides = material.isDoubleSided.value_or(false) ? "\t$nocull 1\r\n" : "";
    m_output.copyBelow(os::pathOf("materials/" + place + ".vmt"),
                       fmt::format("VertexLitGeneric\r\n{{\r\n\t$basetexture \"{}\"\r\n{}{}{}}}\r\n", place,
                                   writeBumpMap(material, place), alpha, sides));
    return name;
}

/// Returns the VMT's line for it, if any.
std::string MaterialWriter::writeBumpMap(const Material& material, const std::string& place)
{
    if (!material.normalMap.image)
        return {};
    const RgbaImage given = decodeTexture(material.normalMap.image->bytes);
    if (!given.pixels || !material.normalMap.liesAs(material.baseColorMap)) {
        m_output.warn(fmt::format("the normal map of {} is left out, as it {}.", material.name,
                                  !given.pixels ? "cannot be decoded" : "does not lie as the colour does"));
        return {};
    }
    const auto normals = transformImage<glm::u8vec4>(given, [&](const glm::u8vec4& pixel) {
        // Source's green points down the image.
        const glm::vec3 normal = unitOr(
            (glm::vec3(pixel) / 127.5F - 1.0F) * glm::vec3(material.normalScale, -material.normalScale, 1), {0, 0, 1});
        return glm::vec4(glm::round(127.5F * (normal + 1.0F)), 255);
    });
    // No material's name has a plus sign.
    m_output.copyBelow(os::pathOf("materials/" + place + "+normal.vtf"),
                       encodeVtf(fitForSource(normals, Content::Normals), Content::Normals));
    return fmt::format("\t$bumpmap \"{}+normal\"\r\n", place);
}

} // namespace tessera::smd
