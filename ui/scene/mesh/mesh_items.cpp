#include "scene/mesh/mesh_items.h"

#include "scene/shininess.h"

#include <tessera/pose.h>

#include <algorithm>
#include <set>

namespace tessera::ui {
namespace {

bool showsMaterials(const Settings& settings)
{
    return settings.textured && settings.shading != Shading::Wireframe;
}

/// Plain white is what a file has that says nothing.
bool saysNothing(const Material& material, const MapImages& maps)
{
    return material.color == glm::vec4(1) && material.emission == glm::vec3(0) && material.transmission == 0 &&
           !material.isUnlit && !maps[BaseColorMap] && !maps[MetalRoughnessMap];
}

void colorByFigures(SkinnedItem& item, const Preview& preview, int node, const MeshSettings& settings)
{
    if (settings.colorBy == MeshColoring::None)
        return;
    item.maps = {};
    item.vertexColors = false;
    item.material = {};
    const Model& model = preview.refined.model;
    if (const int set = preview.refined.report.atlasSet;
        settings.colorBy == MeshColoring::Checker && item.mesh->find("TEXCOORD_" + std::to_string(set))) {
        item.maps[BaseColorMap] = checkerImage();
        item.material.baseColorMap.texCoordSet = set;
    }
    if (settings.colorBy != MeshColoring::Weights)
        return;
    item.style.heat = {HeatMap::Kind::Weight};
    if (node >= 0 && model.nodes[node].skin >= 0) {
        const std::vector<int>& joints = model.skins[model.nodes[node].skin].joints;
        item.weightedBone = int(std::ranges::find(joints, settings.boneNode()) - joints.begin());
    }
}

std::vector<PosedShape> visibleShapes(const Model& model, const Pose& pose, const MeshSettings& settings)
{
    const MorphWeights chosen = settings.morphWeights();
    std::vector<PosedShape> shapes = poseShapes(model, pose);
    std::erase_if(shapes, [](const PosedShape& placed) { return !placed.visible; });
    for (PosedShape& placed : shapes)
        applyMorphWeights(chosen, model.shapes[placed.shape], placed.deformation.morphWeights);
    return shapes;
}

std::set<const Primitive*> hiddenPrimitives(const Model& model, const MeshSettings& settings)
{
    std::set<const Primitive*> hidden;
    const LoadedModel& input = *settings.input();
    const std::vector<bool> isShown =
        settings.hidden.empty() ? std::vector<bool>() : chooseParts(input.model, {}, settings.hidden);
    for (std::size_t part = 0; part < isShown.size(); ++part) {
        if (!isShown[part])
            hidden.insert(&model.shapes[input.parts[part].shape].primitives[input.parts[part].primitive]);
    }
    return hidden;
}

GroundItem groundUnder(const Framing& framing, const Pose& pose)
{
    // A little lower, or a flat base would flicker with it.
    constexpr double gap = 1e-3;
    const glm::dvec3 travel = framing.travelIn(pose) / framing.radius;
    return {{0, (framing.floor - framing.centre.y) / framing.radius - gap, 0}, groundRadius, {travel.x, travel.z}};
}

/// A line from each joint to its parent, and a dot on it.
void addSkeleton(const LoadedModel& input, const Pose& pose, const glm::dmat4& framing, int chosen,
                 std::vector<Item>& items)
{
    Mesh bones;
    Mesh dots;
    Mesh marked;
    const auto join = [&](Mesh& mesh, int from, int to) {
        addLine(mesh, framing * pose.world[from][3], framing * pose.world[to][3]);
    };
    for (const int joint : input.summary.joints) {
        join(joint == chosen ? marked : dots, joint, joint);
        if (const int parent = input.model.nodes[joint].parent;
            std::ranges::binary_search(input.summary.joints, parent))
            join(bones, parent, joint);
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

void applyMaterial(SkinnedItem& item, const Primitive& primitive, const Preview& preview, const Settings& settings,
                   Lighting lighting)
{
    const glm::vec4 plainColor(toLinear(settings.color), 1);
    item.style = settings.style();
    item.material = {.color = plainColor, .roughness = roughnessFor(settings.shininess)};
    if (!showsMaterials(settings))
        return;
    if (primitive.material >= 0) {
        item.material = preview.refined.model.materials[primitive.material];
        item.maps = preview.maps[primitive.material];
    } else {
        item.material.color = glm::vec4(1);
    }
    if (settings.texture)
        item.maps[BaseColorMap] = settings.texture;
    item.vertexColors = primitive.mesh.find(attribute::color) != nullptr;
    // Under the classic lamp, white would hide the shape.
    if (!item.vertexColors && saysNothing(item.material, item.maps) &&
        (primitive.material < 0 || lighting == Lighting::Classic))
        item.material.color = plainColor;
    for (std::size_t slot = 0; slot < MapSlots; ++slot) {
        if (item.maps[slot] &&
            !primitive.mesh.find("TEXCOORD_" + std::to_string(mappingOf(item.material, slot).texCoordSet)))
            item.maps[slot] = nullptr;
    }
}

std::vector<Item> makeItems(const PosedPreview& shown, const MeshSettings& settings)
{
    const Model& model = shown.preview->refined.model;
    const LoadedModel& input = *shown.preview->request.input;
    const Pose pose = poseAt(model, shown.clip, shown.seconds);
    const glm::dmat4 framing = shown.framing.toUnitSphere(pose);
    const auto occlusion =
        shown.bake ? shown.bake->at(shown.clip, shown.seconds) : std::vector<SkinnedItem::Occlusion>();
    const std::set<const Primitive*> hidden = hiddenPrimitives(model, settings);
    std::vector<Item> items;
    std::vector<Item> lines;
    for (PosedShape& placed : visibleShapes(model, pose, settings)) {
        const auto deformation = std::make_shared<const Deformation>(std::move(placed.deformation));
        std::size_t index = shown.preview->firstOfShape[placed.shape];
        for (const Primitive& primitive : model.shapes[placed.shape].primitives) {
            if (hidden.contains(&primitive)) {
                ++index;
                continue;
            }
            SkinnedItem item{{shown.preview, &primitive.mesh}, deformation, framing};
            const auto addLines = [&](const std::shared_ptr<const Mesh>& mesh, const Lines& style) {
                if (mesh)
                    lines.emplace_back(
                        SkinnedItem{.mesh = mesh, .deformation = deformation, .model = framing, .lines = style});
            };
            for (std::size_t kind = 0; shown.faults && kind < faultColors.size(); ++kind)
                addLines(shown.faults->lines[index][kind], {faultColors[kind], 3});
            if (shown.cage)
                addLines((*shown.cage)[index], {rgb(0xffa23c), 1.6F});
            if (shown.errors) {
                item.mesh = shown.errors->meshes[index];
            } else if (shown.bake) {
                item.occlusion = occlusion[index];
                item.occlusion.alone = settings.colorBy == MeshColoring::Occlusion;
                item.occlusion.strength = float(settings.occlusion.strength);
            } else if (primitive.material >= 0 && shown.preview->tracedOcclusion[primitive.material]) {
                item.occlusion = {.alone = settings.colorBy == MeshColoring::Occlusion,
                                  .image = shown.preview->tracedOcclusion[primitive.material]};
            }
            ++index;
            applyMaterial(item, primitive, *shown.preview, settings, settings.lighting);
            colorByFigures(item, *shown.preview, placed.node, settings);
            item.vertexColors |= shown.errors != nullptr;
            if (!primitive.mesh.triangles.empty())
                items.emplace_back(std::move(item));
        }
    }
    const bool onlyBones = items.empty() && hidden.empty();
    items.insert(items.end(), lines.begin(), lines.end());
    if (settings.skeleton || onlyBones)
        addSkeleton(input, pose, framing, settings.colorBy == MeshColoring::Weights ? settings.boneNode() : -1, items);
    if (settings.ground)
        items.emplace_back(groundUnder(shown.framing, pose));
    return items;
}

std::optional<SurfaceHit> hitSurface(const PosedPreview& shown, const MeshSettings& settings, const Ray& ray)
{
    // Posing a fine result would hold the window up, and its input is in much the same place.
    constexpr std::uint64_t mostTrianglesPosed = 300'000;
    const bool takesInput = shown.preview->summary.triangles > mostTrianglesPosed && settings.refining.bodies.empty();
    const Model& model = takesInput ? shown.preview->request.input->model : shown.preview->refined.model;
    const Pose pose = poseAt(shown.preview->refined.model, shown.clip, shown.seconds);
    // The direction is not made a unit again, so distances stay those of the ray that was given.
    const glm::dmat4 toWorld = glm::inverse(shown.framing.toUnitSphere(pose));
    const Ray inWorld{toWorld * glm::dvec4(ray.origin, 1), toWorld * glm::dvec4(ray.direction, 0)};
    const std::set<const Primitive*> hidden = hiddenPrimitives(model, settings);
    std::optional<SurfaceHit> nearest;
    for (const PosedShape& placed : visibleShapes(model, pose, settings)) {
        const std::vector<Primitive>& primitives = model.shapes[placed.shape].primitives;
        for (std::size_t primitive = 0; primitive < primitives.size(); ++primitive) {
            if (hidden.contains(&primitives[primitive]))
                continue;
            const int material = showsMaterials(settings) ? primitives[primitive].material : -1;
            const bool hasBacks = material < 0 || model.materials[material].isDoubleSided.value_or(true);
            const std::optional<MeshHit> hit =
                hitMesh(inWorld, deformed(primitives[primitive].mesh, placed.deformation), hasBacks);
            if (hit && (!nearest || hit->distance < nearest->distance))
                nearest = {hit->distance, placed.shape, primitive, hit->normal};
        }
    }
    return nearest;
}

} // namespace tessera::ui
