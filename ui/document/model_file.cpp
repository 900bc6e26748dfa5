#include "document/model_file.h"

#include "base/image_type.h"
#include "base/text.h"
#include "document/image_decoder.h"
#include "document/image_file.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera::ui {
namespace {

ImageRef decodeTexture(const Model& model, std::size_t index, const std::string& path,
                       std::vector<std::string>& warnings)
{
    const EncodedImage& encoded = model.images[index];
    const std::string name =
        fmt::format("{}: texture {}", path, encoded.name.empty() ? std::to_string(index) : encoded.name);
    try {
        const bool isTga = imageTypeBySignature(encoded.bytes).extension == std::string_view(".tga");
        QImage decoded = decodeImage(encoded.bytes, isTga ? name + ".tga" : name, warnings);
        const auto cutsOut = [&](const Material& material) {
            return material.image == int(index) && material.imageHasAlpha;
        };
        if (decoded.hasAlphaChannel() && std::ranges::none_of(model.materials, cutsOut)) {
            decoded.convertTo(QImage::Format_RGBA8888);
            decoded.reinterpretAsFormat(QImage::Format_RGBX8888);
        }
        Image image = toImage(std::move(decoded));
        image.path = name;
        return std::make_shared<const Image>(std::move(image));
    } catch (const Error& error) {
        warnings.emplace_back(error.what());
        return nullptr;
    }
}

} // namespace

ModelRef loadModel(const std::string& path, const ReadOptions& options, Textures textures, const JobControl& job,
                   std::vector<std::string>& warnings)
{
    ReadResult read = readModel(path, options, job);
    warnings.insert(warnings.end(), read.warnings.begin(), read.warnings.end());
    auto loaded = std::make_shared<LoadedModel>(std::move(read.model));
    loaded->path = path;
    loaded->options = options;
    loaded->inputs.assign(read.inputs.begin(), read.inputs.end());
    loaded->missingTextures = read.missingTextures;
    if (textures == Textures::Skip)
        return loaded;
    if (!read.missingTextures.empty()) {
        warnings.push_back(fmt::format("{}: no texture was found beside it for {}.",
                                       std::filesystem::path(path).filename().string(),
                                       listNames(read.missingTextures)));
    }
    for (std::size_t index = 0; index < loaded->model.images.size(); ++index)
        loaded->textures.push_back(decodeTexture(loaded->model, index, path, warnings));
    return loaded;
}

bool isAnimationFile(const std::string& path)
{
    const FileFormat* format = findFormat(path);
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
        return true;
    return format && format->hasAnimationFiles && readModel(path).model.shapes.empty();
}

} // namespace tessera::ui
