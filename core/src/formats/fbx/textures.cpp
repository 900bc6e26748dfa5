#include "formats/fbx/textures.h"

#include "base/text.h"
#include "images/images.h"

#include <glm/gtc/matrix_transform.hpp>

#include <utility>

namespace tessera::fbx {
namespace {

/// From the likeliest, without those that are empty. 3ds Max's OSL and Arnold maps have it in a property.
std::vector<std::string_view> fileNamesOf(const Object& object)
{
    std::vector<std::string_view> names = {object.record["RelativeFilename"].text(), object.record["FileName"].text(),
                                           object.record["Filename"].text()};
    for (const Record& property : object.record["Properties70"].children) {
        if (lowerCase(property.text()).ends_with("|filename"))
            names.push_back(property.text(firstOfProperty));
    }
    std::erase(names, "");
    return names;
}

/// A texture may leave its file's name to its video.
std::vector<std::string_view> fileNamesWithVideo(const Object& texture)
{
    std::vector<std::string_view> names = fileNamesOf(texture);
    for (const Object* video : texture.sourcesOf("Video"))
        std::ranges::copy(fileNamesOf(*video), std::back_inserter(names));
    return names;
}

bool hasContent(const Object& video)
{
    return std::ranges::any_of(video.record["Content"].values, [](const Value& value) { return !value.bytes.empty(); });
}

glm::mat3 uvTransformOf(const Object& texture, bool isFromBlender)
{
    const auto about = [&](std::string_view pivot, const glm::dmat4& change) {
        return glm::translate(glm::dmat4(1), texture.vector(pivot)) * glm::translate(change, -texture.vector(pivot));
    };
    // Blender writes the angle in radians, and with the other sign.
    const double angle = isFromBlender ? -texture.vector("Rotation").z : glm::radians(texture.vector("Rotation").z);
    const glm::dmat4 placing = glm::translate(glm::dmat4(1), texture.vector("Translation")) *
                               about("TextureRotationPivot", glm::rotate(glm::dmat4(1), angle, {0, 0, 1})) *
                               about("TextureScalingPivot", glm::scale(glm::dmat4(1), texture.vector("Scaling", 1)));
    glm::dmat3 flat(glm::dvec3(glm::dvec2(placing[0]), 0), glm::dvec3(glm::dvec2(placing[1]), 0),
                    glm::dvec3(glm::dvec2(placing[3]), 1));
    if (texture.number("UVSwap", 0) != 0)
        std::swap(flat[0], flat[1]);
    // FBX's V runs up the image.
    const glm::dmat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
    return flip * flat * flip;
}

} // namespace

TextureReader::TextureReader(Document& document) : m_document(document)
{
    for (const Object& object : document.objects) {
        for (const std::string_view name :
             object.is("Video") && hasContent(object) ? fileNamesOf(object) : std::vector<std::string_view>())
            m_videosWithContent.emplace(name, &object);
    }
}

/// Layers and shader networks are followed to the first texture that is a file.
const Object* TextureReader::findFileTexture(const Object& texture)
{
    std::vector<const Object*> pending = {&texture};
    std::vector<const Object*> files;
    for (std::size_t next = 0; next < std::min<std::size_t>(pending.size(), 256); ++next) {
        if (!fileNamesWithVideo(*pending[next]).empty() || videoWithContent(*pending[next], {})) {
            files.push_back(pending[next]);
            continue;
        }
        for (const auto& [source, property] : pending[next]->sources) {
            if ((source->is("Texture") || source->is("LayeredTexture")) && std::ranges::count(pending, source) == 0)
                pending.push_back(source);
        }
    }
    if (files.size() != 1)
        m_document.input.warn(fmt::format("the texture {} {}.", excerpt(texture.name),
                                          files.empty() ? "has no image, and is left out"
                                                        : "combines several images, of which only the first is used"));
    return files.empty() ? nullptr : files[0];
}

Input::FoundImage TextureReader::embedded(const Object& video, const std::string& name) const
{
    std::string bytes;
    std::string encoded;
    // A text file has it in base64, in pieces of which any may be padded.
    const std::vector<Value>& pieces = video.record["Content"].values;
    for (const Value& piece : pieces) {
        (m_document.tree.isText ? encoded : bytes) += piece.bytes;
        if (encoded.ends_with('=') || &piece == &pieces.back())
            bytes += decodeBase64(std::exchange(encoded, {})).value_or("");
    }
    if (!identifyImage(bytes))
        return {.fault = whyNoImage(bytes)};
    return {shareImageFile(name, std::move(bytes))};
}

/// Its own goes first, since different images may have one name.
const Object* TextureReader::videoWithContent(const Object& texture, std::span<const std::string_view> names) const
{
    for (const Object* video : texture.sourcesOf("Video")) {
        if (hasContent(*video))
            return video;
    }
    for (const std::string_view name : names) {
        if (const auto found = m_videosWithContent.find(name); found != m_videosWithContent.end())
            return found->second;
    }
    return nullptr;
}

SharedImageFile TextureReader::imageOf(const Object& texture)
{
    const std::vector<std::string_view> names = fileNamesWithVideo(texture);
    const Object* video = videoWithContent(texture, names);
    const auto [known, isNew] = m_images.try_emplace({video, video ? "" : names[0]});
    if (!isNew)
        return known->second;
    const std::string shortName =
        names.empty() ? texture.name : m_document.textOf(names[0].substr(names[0].find_last_of("/\\") + 1));
    Input::FoundImage found = video ? embedded(*video, shortName) : Input::FoundImage();
    for (auto name = names.begin(); name != names.end() && !found.image && found.fault.empty(); ++name)
        found = m_document.input.findImage(m_document.textOf(*name));
    if (!found.image)
        m_document.input.warn(fmt::format("the texture {} {}.", excerpt(shortName), found.cause()), found.code());
    return known->second = found.image;
}

TextureMap TextureReader::read(const Object& texture, std::span<const std::string> uvSets)
{
    const Object* file = findFileTexture(texture);
    if (!file)
        return {};
    const auto wrapOf = [&](std::string_view property) {
        return file->number(property, 0) == 1 ? Wrap::Clamp : Wrap::Repeat;
    };
    const auto set = std::ranges::find(uvSets, file->property("UVSet").text(firstOfProperty));
    return {.image = imageOf(*file),
            .texCoordSet = set == uvSets.end() ? 0 : int(set - uvSets.begin()),
            .uvTransform = uvTransformOf(*file, m_document.isFromBlender),
            .wrapU = wrapOf("WrapModeU"),
            .wrapV = wrapOf("WrapModeV")};
}

} // namespace tessera::fbx
