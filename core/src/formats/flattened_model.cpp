#include "formats/flattened_model.h"

#include "base/attribute_view.h"
#include "formats/io/output.h"
#include "model/animation.h"
#include "model/axes.h"
#include "model/bounds.h"
#include "model/deformation.h"
#include "model/hierarchy.h"
#include "model/solid.h"

#include <tessera/pose.h>

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>

namespace tessera::inline formats {

namespace {

bool needsRemapping(const Model& model, const Primitive& primitive, const std::vector<bool>& keepsMapping)
{
    if (primitive.material < 0 || primitive.material >= int(model.materials.size()) ||
        !primitive.mesh.find(attribute::texCoord) || (!keepsMapping.empty() && keepsMapping[primitive.material]))
        return false;
    return model.materials[primitive.material].baseColorMap.uvTransform != glm::mat3(1) ||
           mappedTexCoordSet(model, primitive) != 0;
}

void remap(Mesh& mesh, int set, const glm::mat3& transform)
{
    Attribute& first = *mesh.find(attribute::texCoord);
    first.values = mesh.find(fmt::format("TEXCOORD_{}", set))->values;
    for (glm::vec2& uv : editAs<glm::vec2>(first))
        uv = glm::dmat3(transform) * glm::dvec3(uv, 1);
}

/// Whether it hardly turns, and moves nothing in the box by more than a millionth of the box's longest side.
bool isOnlyRounding(const glm::dmat4& bone, const Box& box)
{
    const glm::dmat4 off = bone - glm::dmat4(1);
    bool isSmall = std::max({glm::length(off[0]), glm::length(off[1]), glm::length(off[2])}) <= 16 * FLT_EPSILON;
    for (int corner = 0; corner < 8 && isSmall; ++corner)
        isSmall =
            glm::length(off * glm::dvec4(glm::mix(box.low, box.high, bitsOf(corner)), 1)) <= 1e-6 * box.longestSide();
    return isSmall;
}

/// Bind matrices are floats, so a bone that rests where it was bound seems to move its vertices in their last bits.
void ignoreRoundingOfBones(Deformation& deformation, const Box& ofModel)
{
    for (glm::dmat4& bone : deformation.bones) {
        if (isOnlyRounding(bone, ofModel))
            bone = glm::dmat4(1);
    }
}

} // namespace

int mappedTexCoordSet(const Model& model, const Primitive& primitive)
{
    // A format without materials is written without checking their indices.
    if (primitive.material < 0 || primitive.material >= int(model.materials.size()))
        return 0;
    const int set = model.materials[primitive.material].baseColorMap.texCoordSet;
    return primitive.mesh.find(fmt::format("TEXCOORD_{}", set)) ? set : 0;
}

FlattenedModel::FlattenedModel(const Model& model, const Options& options, const JobControl& job)
{
    const Pose rest = options.pose ? *options.pose : samplePose(model);
    const std::vector<Placement> placed = shownPlacements(model);
    const Box bounds = model.skins.empty() ? Box() : roughBounds(model);
    for (std::size_t index = 0; index < placed.size(); ++index) {
        const Placement& placement = placed[index];
        const Shape& shape = model.shapes[placement.shape];
        Deformation deformation = deformationOf(model, placement, rest);
        ignoreRoundingOfBones(deformation, bounds);
        if (options.up == UpAxis::Z)
            deformation = transformed(std::move(deformation), glm::transpose(zUpToYUp));
        const bool nodeHasName = placement.node >= 0 && !model.nodes[placement.node].name.empty();
        for (std::size_t number = 0; number < shape.primitives.size(); ++number) {
            const Primitive& primitive = shape.primitives[number];
            const Mesh* mesh = &primitive.mesh;
            if (mesh->triangles.empty())
                continue;
            if (!leavesInPlace(deformation, *mesh)) {
                mesh = &m_moved.emplace_back(placedMesh(*mesh, deformation, options.keeps, job));
                if (options.keepsInfluences) {
                    m_moved.back().influences = primitive.mesh.influences;
                    m_moved.back().influencesPerVertex = primitive.mesh.influencesPerVertex;
                }
            }
            if (options.keeps == Placing::Attributes && needsRemapping(model, primitive, options.keepsMapping)) {
                if (mesh == &primitive.mesh)
                    mesh = &m_moved.emplace_back(primitive.mesh);
                remap(m_moved.back(), mappedTexCoordSet(model, primitive),
                      model.materials[primitive.material].baseColorMap.uvTransform);
            }
            pieces.push_back({mesh, primitive.material, index, placement.node, placement.instance, placement.shape,
                              number, nodeHasName ? model.nodes[placement.node].name : shape.name});
            counts.triangles += mesh->triangles.size();
            counts.vertices += mesh->positions.size();
        }
    }
}

void warnIfUnprintable(const FlattenedModel& flattened, Output& output)
{
    SolidSum sum;
    for (const FlattenedModel::PlacedMesh& piece : flattened.pieces)
        sum.add(*piece.mesh, output.sideJob());
    if (!sum.solid().isClosed)
        output.advise(
            "the mesh is not closed: it has holes, or faces that are wound against their neighbours. A slicer "
            "will have to repair it.");
    else if (sum.solid().volume < 0 && !output.options.flipWinding)
        output.report(
            Diagnostic(DiagnosticCode::OutputNotice, "the mesh is inside out, which a slicer may take for a hole.")
                .withAdvice("{} turns it.", {OptionId::FlipWinding}));
}

bool anyHas(const FlattenedModel& flattened, std::string_view name)
{
    return std::ranges::any_of(
        flattened.pieces, [&](const FlattenedModel::PlacedMesh& piece) { return piece.mesh->find(name) != nullptr; });
}

} // namespace tessera::inline formats
