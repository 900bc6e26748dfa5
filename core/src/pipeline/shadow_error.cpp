#include "pipeline/shadow_error.h"

#include "base/parallel.h"
#include "model/bounds.h"
#include "pipeline/shadow_field.h"

namespace tessera::inline pipeline {
namespace {

/// Unless tolerances are given, this much occlusion weighs as that share of the model's longest side.
constexpr double usualShadowTolerance = 0.02;
constexpr double usualShapeTolerance = 0.001;

/// With these rays, a bend in the occlusion of this much may be only their noise. It falls as rays^−¾.
constexpr int usualRays = 256;
constexpr double usualNoise = 0.007;

class ShadowError final : public Measure {
public:
    ShadowError(ShadowField field, float noise) : m_field(std::move(field)), m_noise(noise) {}

    [[nodiscard]] TriangleError estimate(const SubTriangle& subTriangle, float) const override
    {
        return measure(subTriangle);
    }

    [[nodiscard]] TriangleError measure(const SubTriangle& subTriangle) const override
    {
        const TriangleError triangleError = judge(subTriangle);
        return {triangleError.error * m_field.priorityOf(m_field.lengthsOf(subTriangle)), triangleError.worst};
    }

    [[nodiscard]] float reported(const SubTriangle& subTriangle) const override { return judge(subTriangle).error; }

private:
    [[nodiscard]] TriangleError judge(const SubTriangle& subTriangle) const
    {
        const glm::vec3 lengths = m_field.lengthsOf(subTriangle);
        const float weight = ShadowField::weightOf(lengths);
        if (weight == 0)
            return {};
        glm::vec3 atCorners;
        for (int corner = 0; corner < 3; ++corner)
            atCorners[corner] = m_field.at(subTriangle.face, subTriangle.corners[corner]).open;
        glm::vec3 onSides;
        for (int side = 0; side < 3; ++side)
            onSides[side] = errorAt(subTriangle, atCorners, edgeMidpoint(side));
        const float onWorstSide = onSides[indexOfLargest(onSides)];
        const float error = std::max({onWorstSide, errorAt(subTriangle, atCorners, glm::vec3(1.0F / 3)),
                                      m_field.furthestFrom(subTriangle, atCorners)});
        // Halving the worst side leaves triangles long where the shadow is straight. Slivers would show as streaks.
        const int worst = indexOfLargest(onSides);
        const bool sideTells = onWorstSide > error / 2 && lengths[worst] > lengths[indexOfLargest(lengths)] / 2;
        return {error > m_noise ? error * weight : 0, edgeMidpoint(sideTells ? worst : indexOfLargest(lengths))};
    }

    [[nodiscard]] float errorAt(const SubTriangle& subTriangle, const glm::vec3& atCorners,
                                const glm::vec3& weights) const
    {
        const auto& [a, b, c] = subTriangle.corners;
        const ShadowField::Sample sample = m_field.at(subTriangle.face, glm::mat3x2(a, b, c) * weights);
        return sample.isVisible ? std::abs(sample.open - glm::dot(atCorners, weights)) : 0;
    }

    ShadowField m_field;
    float m_noise;
};

} // namespace

std::unique_ptr<const Measure> traceShadows(const BaseFaces& faces, const SubdivideOptions& subdivision,
                                            const OcclusionOptions& occlusion, const JobControl& job)
{
    const double noise = std::min(usualNoise, occlusion.maxError.value_or(1) / 2);
    const auto rays = int(std::bit_ceil(unsigned(usualRays * std::pow(usualNoise / noise, 4.0 / 3))));
    const ShadowProbe probe(faces, subdivision, occlusion, rays, withoutProgress(job));
    // A quadratic cell does the work of several flat triangles. Some are needed to find the shadows at all.
    constexpr std::uint64_t toExplore = 4000;
    const std::uint64_t triangles = subdivision.budget.value_or(subdivision.maxTriangles);
    const ShadowField::Goal goal{float(1.5 * occlusion.maxError.value_or(noise)),
                                 toExplore + (triangles - std::min<std::uint64_t>(triangles, faces.size())) / 2,
                                 !occlusion.maxError};
    return std::make_unique<ShadowError>(ShadowField(faces, probe, goal, job), float(noise));
}

std::optional<ShadowGoal> shadowGoalFor(const Model& model, const SubdivideOptions& subdivision,
                                        const OcclusionOptions& occlusion)
{
    if (occlusion.textureSize || !(subdivision.budget || occlusion.maxError))
        return std::nullopt;
    const double shapeTolerance = subdivision.maxError.value_or(usualShapeTolerance * roughBounds(model).longestSide());
    return ShadowGoal{std::clamp(shapeTolerance / occlusion.maxError.value_or(usualShadowTolerance), 1e-30, 1e30),
                      occlusion.maxError};
}

} // namespace tessera::inline pipeline
