#include "formats/fbx/skin.h"

#include "base/parallel.h"
#include "mesh/influences.h"
#include "model/hierarchy.h"

#include <glm/gtc/type_ptr.hpp>

#include <numeric>

namespace tessera::fbx {
namespace {

struct Weight {
    std::uint32_t point;
    Influence influence;
};

glm::dmat4 worldMatrix(const Model& model, int node)
{
    glm::dmat4 matrix(1);
    for (; node >= 0; node = model.nodes[node].parent)
        matrix = localMatrix(model.nodes[node]) * matrix;
    return matrix;
}

class SkinReader {
public:
    SkinReader(Document& document, const Hierarchy& hierarchy, int node, Geometry& geometry)
        : m_document(document), m_hierarchy(hierarchy), m_node(node), m_geometry(geometry)
    {
    }

    void read(const Object& deformer)
    {
        for (const Object* cluster : deformer.sourcesOf("Deformer", "Cluster"))
            readCluster(*cluster);
        const std::string_view type = deformer.record["SkinningType"].text();
        if (type != "DualQuaternion" && type != "Blend")
            return;
        if (m_shares.empty() || type != "Blend")
            m_shares = Buffer<float>(m_geometry.controlPoints, type == "Blend" ? 0 : 1);
        const auto points = m_document.array<std::int32_t>(deformer, deformer.record["Indexes"]);
        const auto shares = m_document.finiteArray<float>(deformer, deformer.record["BlendWeights"]);
        for (std::size_t entry = 0; type == "Blend" && entry < std::min(points.size(), shares.size()); ++entry)
            m_shares[controlPoint(deformer, points[entry])] = std::clamp(shares[entry], 0.0F, 1.0F);
    }

    std::optional<Skinning> finish()
    {
        if (m_weights.empty())
            return std::nullopt;
        const std::vector<std::size_t> starts = sortByPoint();
        std::size_t most = 1;
        for (std::size_t point = 0; point < m_geometry.controlPoints; ++point)
            most = std::max(most, starts[point + 1] - starts[point]);
        for (Geometry::Part& part : m_geometry.parts) {
            m_document.countBytes(double(most) * sizeof(Influence) * double(part.controlPoints.size()));
            InfluenceCollector collector;
            collector.reserve(part.controlPoints.size(), most * part.controlPoints.size());
            for (const std::uint32_t point : part.controlPoints) {
                for (std::size_t entry = starts[point]; entry < starts[point + 1]; ++entry)
                    collector.add(m_weights[entry].influence.bone, m_weights[entry].influence.weight);
                collector.endVertex(starts[point] == starts[point + 1] ? boneFor(-1, glm::dmat4(1)) : 0);
            }
            collector.moveInto(part.mesh);
            if (m_shares.empty())
                continue;
            Buffer<float>& shares = m_result.dualQuaternionShares.emplace_back();
            for (const std::uint32_t point : part.controlPoints)
                shares.push_back(m_shares[point]);
        }
        return std::move(m_result);
    }

private:
    [[nodiscard]] std::uint32_t controlPoint(const Object& owner, std::int32_t index) const
    {
        if (std::uint32_t(index) >= m_geometry.controlPoints)
            owner.fail(fmt::format("a skin moves vertex {}, and there are only {}", index, m_geometry.controlPoints));
        return std::uint32_t(index);
    }

    std::uint32_t boneFor(int node, glm::dmat4 inverseBindMatrix)
    {
        Skin& skin = m_result.skin;
        const auto [entry, isNew] = m_bones.try_emplace(node, std::uint32_t(skin.joints.size()));
        if (!isNew)
            return entry->second;
        if (skin.joints.size() == 4096)
            m_document.passLimit("4,096 bones in a skin");
        // Rounding leaves the last row a little off, which glTF does not allow.
        inverseBindMatrix[0].w = inverseBindMatrix[1].w = inverseBindMatrix[2].w = 0;
        inverseBindMatrix[3].w = 1;
        skin.joints.push_back(node);
        skin.inverseBindMatrices.push_back(inverseBindMatrix);
        return entry->second;
    }

    void readCluster(const Object& cluster)
    {
        checkpoint(withoutProgress(m_document.input.job), 0);
        const std::vector<const Object*> links = cluster.sourcesOf("Model");
        const auto points = m_document.array<std::int32_t>(cluster, cluster.record["Indexes"]);
        const auto weights = m_document.finiteArray<float>(cluster, cluster.record["Weights"]);
        if (points.size() != weights.size())
            cluster.fail("a skin's vertices and weights differ in number");
        if (links.empty()) {
            if (!points.empty())
                m_document.input.warn("some skin weights are for no bone, and are left out.");
            return;
        }
        // The SDK shows Transform as the mesh's matrix at binding, but the file has it in the bone's coordinates.
        const int joint = m_hierarchy.find(*links[0])->node;
        const auto stored = m_document.finiteArray<double>(cluster, cluster.record["Transform"]);
        const Model& model = m_document.input.result.model;
        const std::uint32_t bone =
            boneFor(joint, stored.size() == 16 ? glm::make_mat4(stored.data())
                                               : glm::inverse(worldMatrix(model, joint)) * worldMatrix(model, m_node));
        for (std::size_t entry = 0; entry < points.size(); ++entry) {
            if (const std::uint32_t point = controlPoint(cluster, points[entry]); weights[entry] > 0)
                m_weights.push_back({point, {bone, weights[entry]}});
        }
    }

    /// Returns where each control point's weights start, and then where the last ones end.
    std::vector<std::size_t> sortByPoint()
    {
        std::vector<std::size_t> starts(m_geometry.controlPoints + 1);
        for (const Weight& weight : m_weights)
            ++starts[weight.point];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::vector<Weight> sorted(m_weights.size());
        for (auto weight = m_weights.rbegin(); weight != m_weights.rend(); ++weight)
            sorted[--starts[weight->point]] = *weight;
        m_weights = std::move(sorted);
        return starts;
    }

    Document& m_document;
    const Hierarchy& m_hierarchy;
    int m_node;
    Geometry& m_geometry;
    Skinning m_result;
    std::map<int, std::uint32_t> m_bones;
    std::vector<Weight> m_weights;
    /// For each control point.
    Buffer<float> m_shares;
};

} // namespace

std::optional<Skinning> readSkin(Document& document, const Hierarchy& hierarchy, const Object& object, int node,
                                 Geometry& geometry)
{
    SkinReader reader(document, hierarchy, node, geometry);
    const std::vector<const Object*> deformers = object.sourcesOf("Deformer", "Skin");
    for (const Object* deformer : deformers)
        reader.read(*deformer);
    if (deformers.size() > 1)
        document.input.warn(
            fmt::format("{} has several skins, whose weights are taken together.", excerpt(object.name)));
    return reader.finish();
}

} // namespace tessera::fbx
