#include "scene/mesh/mesh_items.h"

#include <tessera/pose.h>

#include <algorithm>

namespace tessera::ui {
namespace {

void applyMaterial(SkinnedItem& item, const Primitive& primitive, const LoadedModel& input,
                   const MeshSettings& settings)
{
    item.style = settings.style();
    item.material = {.color = {toLinear(settings.color), 1}};
    if (!settings.textured || settings.shading == Shading::Wireframe)
        return;
    const Material material = primitive.material < 0 ? Material() : input.model.materials[primitive.material];
    const ImageRef own =
        material.image >= 0 && material.image < int(input.textures.size()) ? input.textures[material.image] : nullptr;
    item.style.texture = settings.texture ? settings.texture : own;
    item.vertexColors = primitive.mesh.find(attribute::color) != nullptr;
    if (item.style.texture || item.vertexColors || material.color != glm::vec4(1))
        item.material = material;
    if (!primitive.mesh.find("TEXCOORD_" + std::to_string(material.texCoordSet)))
        item.style.texture = nullptr;
}

void colorByFigures(SkinnedItem& item, const Model& model, int node, const MeshSettings& settings)
{
    if (settings.colorBy == MeshColoring::None)
        return;
    item.style.texture = nullptr;
    item.vertexColors = false;
    item.material = {};
    if (settings.colorBy != MeshColoring::Weights)
        return;
    item.style.heat = {HeatMap::Kind::Weight};
    if (node >= 0 && model.nodes[node].skin >= 0) {
        const std::vector<int>& joints = model.skins[model.nodes[node].skin].joints;
        item.weightedBone = int(std::ranges::find(joints, settings.boneNode()) - joints.begin());
    }
}

void showMorph(const Shape& shape, const std::string& name, std::vector<float>& weights)
{
    for (std::size_t index = 0; !name.empty() && index < shape.primitives.size(); ++index) {
        const std::vector<MorphTarget>& targets = shape.primitives[index].mesh.morphTargets;
        if (const auto found = std::ranges::find(targets, name, &MorphTarget::name); found != targets.end()) {
            weights.resize(std::max(weights.size(), targets.size()));
            weights[std::size_t(found - targets.begin())] = 1;
        }
    }
}

/// A line from each joint to its parent, and a dot on it.
void addSkeleton(const LoadedModel& input, const Pose& pose, const glm::dmat4& framing, int chosen,
                 std::vector<Item>& items)
{
    Mesh bones;
    Mesh dots;
    Mesh marked;
    const auto addLine = [&](Mesh& mesh, int from, int to) {
        const auto first = std::uint32_t(mesh.positions.size());
        mesh.positions.push_back(framing * pose.world[from][3]);
        mesh.positions.push_back(framing * pose.world[to][3]);
        mesh.triangles.push_back({first, first + 1, first + 1});
    };
    for (const int joint : input.summary.joints) {
        addLine(joint == chosen ? marked : dots, joint, joint);
        if (const int parent = input.model.nodes[joint].parent;
            std::ranges::binary_search(input.summary.joints, parent))
            addLine(bones, parent, joint);
    }
    const auto add = [&](Mesh& mesh, const Color& color, float width) {
        if (!mesh.triangles.empty())
            items.emplace_back(
                SkinnedItem{.mesh = std::make_shared<const Mesh>(std::move(mesh)), .lines = Lines{color, width, true}});
    };
    add(bones, rgb(0xf4f1e8), 2.5F);
    add(dots, rgb(0x35d6c0), 7);
    add(marked, rgb(0xff5a47), 11);
}

} // namespace

std::vector<Item> makeItems(const PosedPreview& shown, const MeshSettings& settings)
{
    const Model& model = shown.preview->refined.model;
    const LoadedModel& input = *shown.preview->request.input;
    const Pose pose = poseAt(model, shown.clip, shown.seconds);
    const auto occlusion =
        shown.bake ? shown.bake->at(shown.clip, shown.seconds) : std::vector<SkinnedItem::Occlusion>();
    std::vector<Item> items;
    std::vector<Item> lines;
    for (PosedShape& placed : poseShapes(model, pose)) {
        if (!placed.visible)
            continue;
        showMorph(model.shapes[placed.shape], settings.morph, placed.deformation.morphWeights);
        const auto deformation = std::make_shared<const Deformation>(std::move(placed.deformation));
        std::size_t index = shown.preview->firstOfShape[placed.shape];
        for (const Primitive& primitive : model.shapes[placed.shape].primitives) {
            SkinnedItem item{{shown.preview, &primitive.mesh}, deformation, shown.framing};
            for (std::size_t kind = 0; shown.faults && kind < faultColors.size(); ++kind) {
                if (const auto& faulty = shown.faults->lines[index][kind])
                    lines.emplace_back(SkinnedItem{.mesh = faulty,
                                                   .deformation = deformation,
                                                   .model = shown.framing,
                                                   .lines = Lines{faultColors[kind], 3}});
            }
            if (shown.cage && (*shown.cage)[index])
                lines.emplace_back(SkinnedItem{.mesh = (*shown.cage)[index],
                                               .deformation = deformation,
                                               .model = shown.framing,
                                               .lines = Lines{rgb(0xffa23c), 1.6F}});
            if (shown.errors) {
                item.mesh = shown.errors->meshes[index];
            } else if (shown.bake) {
                item.occlusion = occlusion[index];
                item.occlusion.alone = settings.colorBy == MeshColoring::Occlusion;
                item.occlusion.strength = float(settings.aoStrength);
            }
            ++index;
            applyMaterial(item, primitive, input, settings);
            colorByFigures(item, model, placed.node, settings);
            item.vertexColors |= shown.errors != nullptr;
            if (!primitive.mesh.triangles.empty())
                items.emplace_back(std::move(item));
        }
    }
    const bool onlyBones = items.empty();
    items.insert(items.end(), lines.begin(), lines.end());
    if (settings.skeleton || onlyBones)
        addSkeleton(input, pose, shown.framing, settings.colorBy == MeshColoring::Weights ? settings.boneNode() : -1,
                    items);
    return items;
}

} // namespace tessera::ui
