#include "formats/gltf/container.h"

#include "base/json.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/gltf/compression.h"
#include "images/images.h"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace tessera::gltf {
namespace {

struct Chunks {
    std::string_view json;
    std::optional<std::string_view> binary;
};

Chunks splitGlb(Input& input, std::string_view bytes)
{
    const auto word = [&](std::size_t offset) {
        std::uint32_t value = 0;
        if (offset + sizeof value > bytes.size())
            input.fail(fmt::format("byte {}", offset),
                       "the file ends in a header. It was cut short; export or copy it again.");
        std::memcpy(&value, bytes.data() + offset, sizeof value);
        return value;
    };
    if (word(4) != 2)
        input.fail("byte 4", fmt::format("this is glTF version {}. Convert it to version 2.", word(4)));
    if (word(8) > bytes.size()) {
        input.fail(
            "byte 8",
            fmt::format("the header counts {} bytes, but the file has {}. It was cut short; export or copy it again.",
                        word(8), bytes.size()));
    }
    bytes = bytes.substr(0, word(8));
    Chunks chunks;
    for (std::size_t offset = 12; offset < bytes.size(); offset += 8 + word(offset)) {
        const std::uint32_t type = word(offset + 4);
        if (word(offset) > bytes.size() - offset - 8)
            input.fail(fmt::format("byte {}", offset), "a chunk is longer than the file. Export or copy it again.");
        const std::string_view chunk = bytes.substr(offset + 8, word(offset));
        if (offset == 12 && type == jsonChunk)
            chunks.json = chunk.substr(0, chunk.find_last_not_of('\0') + 1);
        else if (type == binaryChunk && !chunks.binary)
            chunks.binary = chunk;
        else
            input.warn(fmt::format("a chunk of the unknown type {:#x} is left out.", type));
    }
    return chunks;
}

void requireKnownExtensions(Input& input, const JsonCursor& root)
{
    for (const JsonCursor& entry : root["extensionsRequired"].items()) {
        const std::string name = entry.text();
        if (!passesThrough(name) && !isCompression(name) && !name.starts_with("VRM"))
            input.fail("extensionsRequired",
                       fmt::format("Tessera cannot honour {}. Export the file without it.", excerpt(name)));
    }
}

std::string percentDecoded(std::string_view uri)
{
    std::string text;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        std::uint8_t byte = 0;
        const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                             std::from_chars(&uri[at + 1], &uri[at + 2] + 1, byte, 16).ptr == &uri[at + 2] + 1;
        text += escaped ? char(byte) : uri[at];
        at += escaped ? 2 : 0;
    }
    return text;
}

std::string decodeDataUri(const JsonCursor& entry, std::string_view uri)
{
    constexpr std::string_view marker = ";base64,";
    std::optional<std::string> bytes =
        uri.find(marker) == uri.npos ? std::nullopt : decodeBase64(uri.substr(uri.find(marker) + marker.size()));
    if (!bytes)
        entry.fail("this data is not in base64");
    return std::move(*bytes);
}

/// The path that a URI names; nothing if it is on another machine.
std::optional<std::string> localPath(std::string_view uri)
{
    for (const std::string_view start : {"file://localhost/", "file:///"}) {
        if (lowerCase(uri.substr(0, start.size())) == start)
            return percentDecoded(uri.substr(start.size() - 1));
    }
    if (uri.find("://") != uri.npos || uri.starts_with("//"))
        return std::nullopt;
    return percentDecoded(uri.substr(lowerCase(uri.substr(0, 5)) == "file:" ? 5 : 0));
}

std::string_view loadBuffer(Input& input, const JsonCursor& entry, std::size_t index, GltfSource& source)
{
    const std::string uri = entry.text();
    if (uri.starts_with("data:"))
        return source.storage.emplace_back(decodeDataUri(entry, uri));
    const std::optional<std::string> path = localPath(uri);
    const auto file = path ? input.findFile(*path, FileFinder::Trust::Unchecked) : std::nullopt;
    if (!file) {
        input.fail(fmt::format("buffers[{}]", index),
                   fmt::format("{} {}. Put the file beside the model.", excerpt(uri),
                               path ? "is missing" : "is on a network, and Tessera fetches nothing"));
    }
    return ViewData::bytesOf(source.loadedFiles.emplace_back(input.finder->readLarge(*file, input.job)));
}

std::string_view bytesOf(const JsonCursor& view, const JsonCursor& root, std::span<const std::string_view> buffers)
{
    const std::string_view buffer = buffers[view["buffer"].index(root["buffers"])];
    if (view["byteOffset"].countOr(0) + view["byteLength"].count() > buffer.size())
        view.fail("it runs past the end of its buffer");
    return buffer.substr(view["byteOffset"].countOr(0), view["byteLength"].count());
}

bool requiresMeshopt(const JsonCursor& root)
{
    return std::ranges::any_of(root["extensionsRequired"].items(),
                               [](const JsonCursor& name) { return isMeshopt(name.text()); });
}

Input::FoundImage findImage(Input& input, const JsonCursor& entry)
{
    const std::string uri = entry.text();
    if (uri.starts_with("data:")) {
        std::string bytes = decodeDataUri(entry, uri);
        if (!identifyImage(bytes))
            return {.fault = whyNoImage(bytes)};
        return {shareImageFile("", std::move(bytes))};
    }
    const std::optional<std::string> path = localPath(uri);
    return path ? input.findImage(*path) : Input::FoundImage{.fault = "is on a network"};
}

/// The file's place from the model's folder, without any steps up. Its extension is made to suit its bytes.
ImageFile placesOfImage(const std::filesystem::path& file, const std::filesystem::path& model, std::string_view bytes)
{
    namespace fs = std::filesystem;
    const fs::path relative =
        fs::absolute(file).lexically_normal().lexically_relative(fs::absolute(model).lexically_normal().parent_path());
    // The names of folders that are not the model's own say too much of where it was kept.
    const bool isOutside = relative.empty() || *relative.begin() == "..";
    fs::path place = isOutside ? file.filename() : relative;
    const std::string_view extension = imageTypeBySignature(bytes).extension;
    if (lowerExtension(place) != extension && !(extension == ".jpg" && lowerExtension(place) == ".jpeg"))
        place.replace_extension(extension);
    return {relative, place};
}

void loadImages(Input& input, const JsonCursor& root, const Container& container, GltfSource& source)
{
    for (const JsonCursor& image : root["images"].items()) {
        std::string_view& bytes = source.images.emplace_back();
        if (!image["uri"]) {
            bytes = container.views[image["bufferView"].index(root["bufferViews"])];
            continue;
        }
        Input::FoundImage found = findImage(input, image["uri"]);
        if (!found.image) {
            input.advise(fmt::format("the image {} {}, so only the reference to it is kept.",
                                     excerpt(image["uri"].text()), found.cause()),
                         found.code());
            continue;
        }
        const std::string& loaded = found.image->bytes;
        const bool isForGltf = imageTypeBySignature(loaded).mimeType != nullptr;
        bytes =
            source.loadedImages.emplace_back(isForGltf ? found.image : shareImageFile("", convertToPng(loaded)))->bytes;
        if (!found.file.empty())
            source.imageFiles[bytes.data()] = placesOfImage(found.file, input.path, bytes);
    }
}

} // namespace

Container openContainer(Input& input, GltfSource& source)
{
    const std::string_view bytes = input.bytes;
    source.loadedFiles.push_back(std::move(input.contents));
    const Chunks chunks = bytes.starts_with("glTF") ? splitGlb(input, bytes) : Chunks{bytes};
    Container container{parseJson(chunks.json, input.path)};
    const JsonCursor root(input, &container.tree, "");
    if (!container.tree.is_object() || !root["asset"]["version"].text().starts_with("2."))
        input.fail("asset.version", "this is not glTF 2. Export the file as that.");
    requireKnownExtensions(input, root);

    std::vector<std::string_view> buffers;
    for (const JsonCursor& buffer : root["buffers"].items()) {
        // A fallback only reserves room for what is decoded. It need not have a file, nor say what it is.
        const bool hasData = buffer["uri"] || (buffers.empty() && chunks.binary);
        if ((!hasData || meshoptOf(buffer)["fallback"].isTrue()) && requiresMeshopt(root)) {
            buffers.emplace_back();
            continue;
        }
        const std::string_view data = buffer["uri"]     ? loadBuffer(input, buffer["uri"], buffers.size(), source)
                                      : buffers.empty() ? chunks.binary.value_or("")
                                                        : std::string_view();
        if (buffer["byteLength"].count() > data.size())
            buffer.fail(fmt::format("it counts {} bytes, but has {}, so it was cut short", buffer["byteLength"].count(),
                                    data.size()));
        buffers.push_back(data);
        container.bufferBytes += data.size();
    }
    for (const JsonCursor& view : root["bufferViews"].items()) {
        checkpoint(input.job, 0);
        const JsonCursor compressed = meshoptOf(view);
        if (compressed && buffers[view["buffer"].index(root["buffers"])].empty()) {
            container.views.emplace_back(
                source.storage.emplace_back(decodeMeshopt(compressed, bytesOf(compressed, root, buffers))));
            container.bufferBytes += container.views.back().size();
        } else {
            container.views.push_back(bytesOf(view, root, buffers));
        }
    }
    decodeDraco(input, container, source);
    loadImages(input, root, container, source);
    return container;
}

} // namespace tessera::gltf
