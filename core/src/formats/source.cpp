#include "formats/source.h"

#include "formats/format_table.h"

#include <tessera/error.h>

#include <atomic>
#include <cassert>

namespace tessera {
namespace {

/// No two items in a process get the same, so one that is moved to another model is never taken for an entry of that
/// model's source. Nothing that is written depends on the values.
SourceId nextId()
{
    static std::atomic<SourceId> last = 0;
    return ++last;
}

template <class Items>
void giveIds(Items& items)
{
    for (auto& item : items)
        item.sourceId = nextId();
}

Shape withoutVertices(const Shape& shape)
{
    Shape outline{.name = shape.name, .sourceId = shape.sourceId};
    for (const Primitive& primitive : shape.primitives) {
        Mesh mesh{.influencesPerVertex = primitive.mesh.influencesPerVertex};

        for (const MorphTarget& target : primitive.mesh.morphTargets)
            mesh.morphTargets.push_back({.name = target.name});
        outline.primitives.push_back({mesh, primitive.material, primitive.sourceId});
    }
    return outline;
}

} // namespace

void ModelSource::remember(Model& model)
{
    assert(!model.source && original.shapes.empty());
    giveIds(model.shapes);
    giveIds(model.nodes);
    giveIds(model.skins);
    giveIds(model.clips);
    giveIds(model.materials);
    authored = AuthoredData(model);
    original = {.nodes = model.nodes, .skins = model.skins, .clips = model.clips, .materials = model.materials};
    for (Shape& shape : model.shapes) {
        giveIds(shape.primitives);
        original.shapes.push_back(withoutVertices(shape));
    }
}

UpAxis upInFile(const Model& model)
{
    if (!model.source)
        return UpAxis::Y;
    const FormatRow& row = *model.source->format;
    return model.source->upInFile.value_or(row.format.isForPrinting || row.usualEngine ? UpAxis::Z : UpAxis::Y);
}

std::optional<Engine> usualEngine(const Model& model)
{
    return model.source ? model.source->engine : std::nullopt;
}

void formats::requireFrameRate(double fps)
{
    if (!(fps >= 0.001 && fps <= 10000))
        throw OptionError("The frame rate must be from 0.001 to 10,000.");
}

} // namespace tessera
