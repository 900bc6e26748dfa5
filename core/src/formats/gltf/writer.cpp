#include "base/json.h"
#include "formats/gltf/format.h"
#include "formats/gltf/writing/write_context.h"

namespace tessera::inline formats {
namespace {

using gltf::Draft;
using gltf::ImageFiles;
using gltf::Json;
using gltf::ViewData;

std::size_t paddingAfter(std::size_t size)
{
    return (4 - size % 4) % 4;
}

/// Lays the views end to end in one buffer, and returns its size.
std::size_t layOutViews(Draft& draft)
{
    std::size_t size = 0;
    for (std::size_t index = 0; index < draft.views.size(); ++index) {
        const std::size_t length = draft.views[index].size;
        draft.tree["bufferViews"][index].update({{"buffer", 0}, {"byteOffset", size}, {"byteLength", length}});
        size += length + paddingAfter(length);
    }
    if (size > 0)
        draft.tree["buffers"][0]["byteLength"] = size;
    return size;
}

/// All views are one row of pieces, so that those which have to be made are while the ready ones are being written.
void writeViews(const Draft& draft, std::size_t size, Stream& out, Output& output)
{
    static const ViewData zeros = ViewData::owning(std::string(3, '\0'));
    struct Stretch {
        const ViewData* view;
        std::size_t begin;
        std::size_t end;
    };
    std::vector<Stretch> stretches;
    for (const ViewData& view : draft.views) {
        for (std::size_t begin = 0; begin < view.size; begin += view.grain)
            stretches.push_back({&view, begin, std::min(begin + view.grain, view.size)});
        if (paddingAfter(view.size) > 0)
            stretches.push_back({&zeros, 0, paddingAfter(view.size)});
    }
    output.expect(size);
    output.putChunks(out, stretches.size(), [&](Bytes& room, std::size_t index) {
        const auto [view, begin, end] = stretches[index];
        if (view->make)
            view->make(room, begin, end);
        return Output::Chunk{view->make ? room.view() : view->ready.substr(begin, end - begin), end - begin};
    });
}

std::string toText(Json& tree, int indent, Output& output)
{
    if (escapeInvalidUtf8In(tree))
        output.warn("glTF cannot hold names that are not UTF-8; each byte that is not is written as in %FC.");
    return tree.dump(indent);
}

void writeBinary(Draft draft, Output& output)
{
    const std::size_t binarySize = layOutViews(draft);
    std::string text = toText(draft.tree, -1, output);
    text.append(paddingAfter(text.size()), ' ');
    const std::size_t total = 20 + text.size() + (binarySize > 0 ? 8 + binarySize : 0);
    requireRoomFor(double(total), output.path());

    Stream& out = output.main();
    out.putRaw(std::array{gltf::glbMagic, 2U, std::uint32_t(total), std::uint32_t(text.size()), gltf::jsonChunk});
    out.put(text);
    if (binarySize > 0)
        out.putRaw(std::array{std::uint32_t(binarySize), gltf::binaryChunk});
    writeViews(draft, binarySize, out, output);
}

} // namespace

void writeGlb(const Model& model, Output& output)
{
    writeBinary(draftFromModel(model, ImageFiles::Embed, output), output);
}

void writeVrm(const Model& model, Output& output)
{
    Draft draft = draftFromModel(model, ImageFiles::Embed, output);
    const Json extensions = draft.tree.value("extensions", Json());
    if (!extensions.contains("VRM") && !extensions.contains("VRMC_vrm"))
        output.advise("the model is no VRM avatar, so this is a plain GLB file.");
    writeBinary(std::move(draft), output);
}

void writeGltf(const Model& model, Output& output)
{
    Draft draft = draftFromModel(model, ImageFiles::KeepApart, output);
    if (const std::size_t binarySize = layOutViews(draft); binarySize > 0) {
        auto [stream, name] = output.addBeside("", ".bin");
        draft.tree["buffers"][0]["uri"] = uriOf(os::pathOf(name));
        writeViews(draft, binarySize, stream, output);
    }
    output.main().put(toText(draft.tree, 2, output) + "\n");
}

} // namespace tessera::inline formats
