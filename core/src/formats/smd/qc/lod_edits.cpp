#include "formats/smd/qc/lod_edits.h"

#include <tessera/error.h>

#include <fmt/format.h>

namespace tessera::qc {

static std::string asComment(std::string_view lines)
{
    std::string comment = "// ";
    for (const char letter : lines)
        comment += letter == '\n' ? "\n// " : std::string(1, letter);
    return comment + "\r\n";
}

std::vector<TextEdit> lodEdits(const Tree& tree, const LodPlace& place, std::span<const smd::LodBlock> blocks)
{
    constexpr std::size_t mostOfSource = 8;
    if (blocks.empty())
        return {};
    if (1 + blocks.size() + (place.shadow ? 1 : 0) > mostOfSource)
        throw OptionError(
            fmt::format("Source takes {} levels of detail, with that for shadows. Ask for fewer.", mostOfSource));
    std::vector<TextEdit> edits;
    for (const Spot& old : place.blocks) {
        const std::string_view text = *tree.files[old.file].bytes;
        edits.push_back({old, old.isInMacro ? "" : asComment(text.substr(old.begin, old.end - old.begin))});
    }
    if (edits.empty()) {
        Spot start = place.shadow.value_or(Spot{.begin = tree.files[0].bytes->size()});
        start.end = start.begin;
        edits.push_back({start, "\r\n"});
    }
    edits[0].text += smd::textOf(blocks);
    for (const TextEdit& edit : edits) {
        if (edit.spot.isInMacro)
            throw OptionError(tree.describe(edit.spot) +
                              ": a macro makes this level of detail, so it cannot be replaced. Remove it first.");
    }
    return edits;
}

} // namespace tessera::qc
