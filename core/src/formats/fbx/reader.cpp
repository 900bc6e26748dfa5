#include "base/parallel.h"
#include "base/text.h"
#include "formats/fbx/format.h"
#include "formats/fbx/imported_scene.h"
#include "model/validation.h"

#include <glm/gtc/quaternion.hpp>

namespace tessera::inline formats {
namespace {

using namespace fbx;

double settingOf(const aiScene& scene, const char* name, double otherwise)
{
    std::int32_t whole = 0;
    float single = 0;
    double precise = 0;
    if (!scene.mMetaData)
        return otherwise;
    return scene.mMetaData->Get(name, whole)     ? whole
           : scene.mMetaData->Get(name, single)  ? single
           : scene.mMetaData->Get(name, precise) ? precise
                                                 : otherwise;
}

/// From the file's axes and its units, which are in centimetres, to Y up and metres.
glm::dmat4 rootTransform(const aiScene& scene)
{
    const std::string axes[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    glm::dmat3 turn(0);
    for (int row = 0; row < 3; ++row) {
        const int column = int(std::clamp(settingOf(scene, axes[row].c_str(), row), 0.0, 2.0));
        turn[column][row] = settingOf(scene, (axes[row] + "Sign").c_str(), 1) < 0 ? -1 : 1;
    }
    const double unit = settingOf(scene, "UnitScaleFactor", 1);
    return {(glm::determinant(turn) != 0 ? turn : glm::dmat3(1)) * (unit > 0 ? unit : 1) / 100.0};
}

/// In parts, as a node that is animated must have it.
void setTransform(Node& node, const glm::dmat4& matrix)
{
    glm::dmat3 turn(matrix);
    node.translation = matrix[3];
    node.scale = {glm::length(turn[0]), glm::length(turn[1]), glm::length(turn[2])};
    if (glm::determinant(turn) < 0)
        node.scale.x = -node.scale.x;
    for (int axis = 0; axis < 3; ++axis)
        turn[axis] = node.scale[axis] != 0 ? turn[axis] / node.scale[axis] : glm::dmat3(1)[axis];
    node.rotation = glm::normalize(glm::quat_cast(turn));
}

/// Returns Assimp's node for each of the model's.
std::vector<const aiNode*> readNodes(Input& input, const aiScene& scene)
{
    std::vector<Node>& nodes = input.result.model.nodes;
    std::vector<const aiNode*> imported = {scene.mRootNode};
    setTransform(nodes.emplace_back(Node{input.path.stem().string()}), rootTransform(scene));
    for (std::size_t parent = 0; parent < imported.size(); ++parent) {
        for (const aiNode* child : std::span(imported[parent]->mChildren, imported[parent]->mNumChildren)) {
            imported.push_back(child);
            setTransform(nodes.emplace_back(Node{std::string(textOf(child->mName)), int(parent)}),
                         toGlm(child->mTransformation));
        }
    }
    return imported;
}

/// Assimp leaves these out without a word. Their names stand as they are in text and binary files alike.
void warnOfLosses(Input& input, const aiScene& scene)
{
    constexpr std::pair<std::string_view, const char*> marks[] = {
        {"NurbsSurface", "NURBS surfaces"},       {"NurbsCurve", "curves"},
        {"Constraint::", "constraints"},          {{"\0\1Constraint", 12}, "constraints"},
        {"VertexCacheDeformer", "vertex caches"}, {"DualQuaternion", "dual-quaternion skinning"},
        {"LayerElementEdgeCrease", "creases"},    {"LodGroup", "levels of detail, so all are shown"}};
    std::set<std::string> lost;
    for (const auto& [mark, what] : marks) {
        if (input.bytes.find(mark) != std::string::npos)
            lost.insert(what);
    }
    if (scene.mNumCameras > 0)
        lost.insert("cameras");
    if (scene.mNumLights > 0)
        lost.insert("lights");
    if (!lost.empty())
        input.warn(fmt::format("these are not read from FBX: {}.", listNames({lost.begin(), lost.end()})));
}

} // namespace

void readFbx(Input& input)
{
    const ImportedScene scene = importScene(input);
    readMaterials(input, *scene);
    const std::vector<const aiNode*> imported = readNodes(input, *scene);
    NodesByName nodes;
    for (std::size_t node = 1; node < imported.size(); ++node)
        nodes.emplace(textOf(imported[node]->mName), int(node));
    for (std::size_t node = 0; node < imported.size(); ++node) {
        checkpoint(input.job, double(node) / double(imported.size()));
        if (imported[node]->mNumMeshes > 0)
            readShape(input, *scene, *imported[node], int(node), nodes);
    }
    readClips(input, *scene, nodes);
    warnOfLosses(input, *scene);
    try {
        validate(input.result.model, Validation::Conventions);
    } catch (const OptionError& error) {
        input.fail("", fmt::format("what Assimp makes of it cannot be used. {}", error.what()));
    }
}

} // namespace tessera::inline formats
