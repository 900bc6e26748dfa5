#include "formats/read_model.h"

#include "base/files.h"
#include "formats/format_table.h"
#include "formats/input.h"
#include "formats/source.h"
#include "mesh/normals.h"
#include "model/counts.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {
namespace {

/// Puts right what writers and viewers rely on, and files get wrong.
void repair(Input& input)
{
    for (Shape& shape : input.result.model.shapes) {
        for (Primitive& primitive : shape.primitives) {
            repairDirections(primitive.mesh);
            Attribute* colors = primitive.mesh.find(attribute::color);
            if (colors && std::ranges::any_of(colors->values, [](float value) { return value < 0 || value > 1; })) {
                input.warn("vertex colours outside 0 to 1 are clamped.");
                for (float& value : colors->values)
                    value = std::clamp(value, 0.0F, 1.0F);
            }
        }
    }
}

/// Ties the model to the source that its reader made.
void attachSource(Input& input, const FormatRow& row)
{
    ModelSource& source = *input.source;
    source.format = &row;
    source.files = {input.path};
    source.files.insert(source.files.end(), input.options.animations.begin(), input.options.animations.end());
    source.files.insert(source.files.end(), input.companions.begin(), input.companions.end());
    source.remember(input.result.model);
    input.result.model.source = input.source;
}

} // namespace

ReadResult readModelBytes(const std::filesystem::path& path, std::string bytes, const ReadOptions& options,
                          const JobControl& job)
{
    const FormatRow& row = requireRow(path, FileAccess::Read);
    requireFrameRate(options.fps);
    if (!row.format.hasAnimationFiles && !options.animations.empty())
        throw OptionError(path.string() + ": animation files can be added only to an SMD reference. Leave them out.");
    Input input(path, std::move(bytes), options, job);
    if (input.bytes.empty())
        input.fail("", "the file is empty. Export or copy it again.");
    row.read(input);
    const Model& model = input.result.model;
    if (countMeshes(model).triangles == 0 && model.clips.empty() && (!row.keepsPoints || model.shapes.empty()))
        input.fail("", "the file holds no faces. Export it as a mesh.");
    repair(input);
    if (input.source)
        attachSource(input, row);
    return std::move(input.result);
}

ReadResult readModel(const std::filesystem::path& path, const ReadOptions& options, const JobControl& job)
{
    requireRow(path, FileAccess::Read);
    return readModelBytes(path, readFile(path), options, job);
}

} // namespace tessera
