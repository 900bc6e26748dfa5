#pragma once

#include "formats/3mf/slicer_settings.h"
#include "formats/source.h"

namespace tessera::threemf {

/// What triangles share if they are in one primitive.
struct MaterialKey {
    std::optional<PropertyGroup::Kind> kind;
    /// Of a group of materials, or of a texture.
    ResourceId resource = 0;
    std::uint32_t index = 0;

    auto operator<=>(const MaterialKey&) const = default;
};

/// A run of an object's triangles that is one part of it.
struct Volume : SlicerPart {
    /// Of the model as it was read; −1 for one that is not printed, and so is in the source alone.
    int shape = -1;
    /// For each primitive of that.
    std::vector<MaterialKey> keys;
};

/// The whole package, so that a slicer's project goes back with only its meshes changed.
class PackageSource final : public ModelSource {
public:
    void remember(Model& model) override
    {
        ModelSource::remember(model);
        shapesAsRead = model.shapes;
    }

    std::string archive;
    /// By their names as entryOf() gives them.
    std::map<std::string, ModelPart> parts;
    /// For each object with a mesh that is on the plate, by its part and its id.
    std::map<std::pair<std::string, ResourceId>, std::vector<Volume>> volumes;
    std::vector<Shape> shapesAsRead;
    /// For each placement, the item of the plate that it belongs to.
    std::vector<std::size_t> items;
    /// Why a changed mesh cannot go back into the package; empty if it can.
    std::string obstacle;
};

} // namespace tessera::threemf
