#include "formats/smd/lod_blocks.h"

#include "model/animation.h"
#include "model/levels.h"

#include <tessera/error.h>

#include <fmt/format.h>

namespace tessera::smd {

void LodBlock::replace(const std::string& reference, const std::string& coarser, bool isReversed)
{
    lines += fmt::format("\treplacemodel \"{}\" \"{}\"{}\r\n", reference, coarser, isReversed ? " reverse" : "");
}

std::vector<LodBlock> lodBlocksOf(const Model& model, Engine engine)
{
    // Source compares the number with 100 over twice the pixels that one unit covers.
    constexpr double switchAtOnePixel = 50;
    const Pose rest = samplePose(model);
    std::map<int, LodBlock> levels;
    for (const Node& node : model.nodes) {
        if (node.lod && node.lod->layout == LodLayout::Files && engine == Engine::GoldSrc)
            throw OptionError("GoldSrc has no levels of detail. Write an SMD for each level, or a script for Source.");
        if (!node.lod || node.lod->pixels <= 0 || node.shape < 0 || model.nodes[node.lod->finest].shape < 0 ||
            engine == Engine::GoldSrc)
            continue;
        LodBlock& block = levels.try_emplace(node.lod->level, LodBlock{node.lod->level}).first->second;
        block.shapes[model.nodes[node.lod->finest].shape] = node.shape;
        block.switchPoint = std::max(
            block.switchPoint, switchAtOnePixel * longestSideOf(model, node.lod->finest, rest) / node.lod->pixels);
    }
    std::vector<LodBlock> blocks;
    for (auto& [level, block] : levels) {
        // The numbers must rise, and a mesh with fewer levels than the others stays at its last.
        block.switchPoint = std::max(block.switchPoint, blocks.empty() ? 0.001 : 1.01 * blocks.back().switchPoint);
        if (!blocks.empty())
            block.shapes.insert(blocks.back().shapes.begin(), blocks.back().shapes.end());
        blocks.push_back(std::move(block));
    }
    return blocks;
}

std::string textOf(std::span<const LodBlock> blocks)
{
    std::string text;
    for (const LodBlock& block : blocks)
        text += fmt::format("$lod {:.6g}\r\n{{\r\n{}}}\r\n", block.switchPoint, block.lines);
    return text;
}

} // namespace tessera::smd
