#include "formats/read_model.h"

#include "base/files.h"
#include "base/srgb.h"
#include "formats/animation_files.h"
#include "formats/format_table.h"
#include "formats/io/input.h"
#include "formats/source.h"
#include "mesh/mesh_faults.h"
#include "mesh/normals.h"
#include "model/axes.h"
#include "model/counts.h"

#include <tessera/error.h>
#include <tessera/pose.h>

#include <algorithm>

namespace tessera {
namespace {

/// Gives those that are not finite no direction, and returns whether any has none.
bool clearUnusable(Attribute* directions)
{
    if (!directions)
        return false;
    const std::size_t components = directions->components;
    const bool areAllFinite = areFinite(directions->values);
    bool found = false;
    for (std::size_t first = 0; first < directions->values.size(); first += components) {
        const std::span<float> values = std::span(directions->values).subspan(first, components);
        if (!areAllFinite && !areFinite(values))
            std::ranges::fill(values, 0.0F);
        found |= values[0] == 0 && values[1] == 0 && values[2] == 0;
    }
    return found;
}

/// Puts right what writers and viewers rely on, and files get wrong.
void repair(Input& input, Mesh& mesh)
{
    if (clearUnusable(mesh.find(attribute::normal)))
        input.advise("some normals are missing, zero or not numbers; those are made anew.");
    if (clearUnusable(mesh.find(attribute::tangent)))
        input.advise("some tangents are zero or not numbers; those are made anew.");
    for (MorphTarget& target : mesh.morphTargets) {
        clearUnusable(target.find(attribute::normal));
        clearUnusable(target.find(attribute::tangent));
    }
    repairDirections(mesh);
    Attribute* colors = mesh.find(attribute::color);
    if (colors && std::ranges::any_of(colors->values, [](float value) { return value < 0 || value > 1; })) {
        input.warn("vertex colours outside 0 to 1 are clamped.");
        for (float& value : colors->values)
            value = std::clamp(value, 0.0F, 1.0F);
    }
}

void decodeSrgb(Attribute* colors)
{
    for (std::size_t first = 0; colors && first < colors->values.size(); first += colors->components) {
        for (float& channel : std::span(colors->values).subspan(first, 3))
            channel = toLinear(channel);
    }
}

/// From the file's conventions to a Model's.
void normalize(Input& input, const FormatRow& row)
{
    if (!row.format.fixesUpAxis)
        input.source->upInFile = input.options.up.value_or(row.usualUp);
    else if (input.options.up == UpAxis::Z)
        input.advise(fmt::format("{} says itself which way is up, so it is not turned.", row.format.name));
    for (Shape& shape : input.result.model.shapes) {
        for (Primitive& primitive : shape.primitives) {
            repair(input, primitive.mesh);
            if (row.mayEncodeColors && input.options.vertexColors == ColorEncoding::Srgb)
                decodeSrgb(primitive.mesh.find(attribute::color));
        }
    }
}

/// Turns the model so that Y is up, and ties it to the source that its reader made.
void attachSource(Model& model, const std::shared_ptr<ModelSource>& source, const FormatRow& row)
{
    for (Shape& shape : model.shapes) {
        for (Primitive& primitive : shape.primitives) {
            if (source->upInFile == UpAxis::Z)
                primitive.mesh = deformed(primitive.mesh, {.world = zUpToYUp});
        }
    }
    source->format = &row;
    source->remember(model);
    model.source = source;
}

} // namespace

void adoptBareMeshes(Model& model, UpAxis up)
{
    if (model.source || !model.nodes.empty())
        throw OptionError("Only a model without nodes and without a source can be given an up axis.");
    const auto source = std::make_shared<ModelSource>();
    source->upInFile = up;
    attachSource(model, source, requireRow("meshes.obj", FileAccess::Read));
}

ReadResult formats::readModelBytes(const std::filesystem::path& path, Buffer<char> bytes, const ReadOptions& options,
                                   const JobControl& job)
{
    const FormatRow& row = requireRow(path, FileAccess::Read);
    requireFrameRate(options.fps);
    if (!row.format.hasAnimationFiles && !options.animations.empty())
        throw OptionError(path.string() +
                          ": animation files can be added only to an FBX, a glTF or an SMD. Leave them out.");
    if (!row.format.takesFlexes && !options.flexes.empty())
        throw OptionError(path.string() + ": flex files can be added only to an SMD reference. Leave them out.");
    Input input(path, std::move(bytes), options, job);
    if (input.bytes.empty())
        input.fail("", "the file is empty. Export or copy it again.");
    row.read(input);
    const Model& model = input.result.model;
    if (countMeshes(model).triangles == 0 && model.clips.empty() && (!row.keepsPoints || model.shapes.empty()))
        input.fail("", "the file holds no faces. Export it as a mesh.");
    if (!input.source)
        input.source = std::make_shared<ModelSource>();
    normalize(input, row);
    input.source->firstLoss = input.firstLoss;
    attachSource(input.result.model, input.source, row);
    for (const std::filesystem::path& file : options.animations)
        addAnimationFile(input, file);
    input.result.inputs = input.source->files = input.finder->files();
    return std::move(input.result);
}

ReadResult readModel(const std::filesystem::path& path, const ReadOptions& options, const JobControl& job)
{
    requireRow(path, FileAccess::Read);
    return readModelBytes(path, readLargeFile(path, job), options, job);
}

} // namespace tessera
