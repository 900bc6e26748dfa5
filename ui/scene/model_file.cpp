#include "scene/model_file.h"

#include "base/parallel.h"
#include "base/text.h"
#include "scene/image_file.h"

#include <tessera/error.h>
#include <tessera/image_codec.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace tessera::ui {
namespace {

enum class MapContent { Color, ColorAndAlpha, Numbers };

/// Decodes each image once for each way in which it is used.
class MapDecoder {
public:
    MapDecoder(const std::string& path, const JobControl& job, Diagnostics& warnings)
        : m_path(path), m_job(job), m_warnings(warnings)
    {
    }

    MapImages mapsOf(const Material& material)
    {
        MapImages maps;
        for (std::size_t slot = 0; slot < MapSlots; ++slot) {
            const bool isColor = slot == BaseColorMap || slot == EmissionMap || slot == SpecularMap;
            maps[slot] = decoded(mappingOf(material, slot).image.get(), slot == BaseColorMap && material.imageHasAlpha
                                                                            ? MapContent::ColorAndAlpha
                                                                        : isColor ? MapContent::Color
                                                                                  : MapContent::Numbers);
        }
        return maps;
    }

private:
    /// Null if there is none, or it cannot be shown.
    ImageRef decoded(const EncodedImage* encoded, MapContent content)
    {
        if (!encoded)
            return nullptr;
        const auto [entry, isNew] = m_decoded.try_emplace({encoded, content});
        checkpoint(withoutProgress(m_job), 0);
        try {
            if (isNew)
                entry->second = decode(*encoded, content);
        } catch (const Error& error) {
            if (const Diagnostic warning(DiagnosticCode::Rendering, error.what());
                std::ranges::count(m_warnings, warning) == 0)
                m_warnings.push_back(warning);
        }
        return entry->second;
    }

    ImageRef decode(const EncodedImage& encoded, MapContent content)
    {
        const std::string name = fmt::format(
            "{}: texture {}", m_path, encoded.name.empty() ? std::to_string(m_decoded.size() - 1) : encoded.name);
        const DecodedImage file = decodeImage({name, encoded.bytes}, Decoding::Texture);
        std::ranges::copy(file.warnings, std::back_inserter(m_warnings));
        const auto opaque = [](const glm::u8vec4& pixel) { return glm::u8vec4(glm::u8vec3(pixel), 255); };
        return asTexture(content == MapContent::ColorAndAlpha ? premultiplied(file.image)
                                                              : transformImage<glm::u8vec4>(file.image, opaque),
                         name, content == MapContent::Numbers);
    }

    const std::string& m_path;
    const JobControl& m_job;
    Diagnostics& m_warnings;
    std::map<std::pair<const EncodedImage*, MapContent>, ImageRef> m_decoded;
};

} // namespace

std::vector<MapImages> decodeMaps(const Model& model, const std::string& path, const JobControl& job,
                                  Diagnostics& warnings)
{
    MapDecoder decoder(path, job, warnings);
    std::vector<MapImages> maps;
    maps.reserve(model.materials.size());
    for (const Material& material : model.materials)
        maps.push_back(decoder.mapsOf(material));
    return maps;
}

ModelRef loadModel(const std::string& path, const ReadOptions& options, const JobControl& job, Diagnostics& warnings)
{
    const auto loaded = readLoadedModel(path, options, LoadedModel::Use::Viewing, job, warnings);
    if (!loaded->missingTextures.empty()) {
        warnings.emplace_back(DiagnosticCode::MissingFile, fmt::format("{}: no texture was found beside it for {}.",
                                                                       std::filesystem::path(path).filename().string(),
                                                                       listNames(loaded->missingTextures)));
    }
    loaded->maps = decodeMaps(loaded->model, path, job, warnings);
    return loaded;
}

bool isAnimationFile(const std::string& path)
{
    const FileFormat* format = findFormat(path);
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
        return true;
    try {
        return format && format->hasAnimationFiles && readModel(path).model.shapes.empty();
    } catch (const OutsideFolderError&) {
        return false; // only a mesh has textures
    }
}

} // namespace tessera::ui
