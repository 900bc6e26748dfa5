#include "scene/field/crowd.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "scene/mesh/mesh_items.h"

#include <glm/gtc/matrix_transform.hpp>

#include <numbers>

namespace tessera::ui {
namespace {

/// The instances share these few, so that posing a crowd costs no more than posing them.
constexpr std::size_t poses = 64;

/// Spread evenly from 0 to 1, with neighbours far apart.
double scattered(std::size_t index, double step = std::numbers::phi)
{
    return glm::fract(double(index) * step);
}

std::size_t poseOf(std::size_t instance)
{
    return std::size_t(scattered(instance) * poses);
}

/// A node's shapes come in the same order in each level.
std::vector<std::pair<std::size_t, std::size_t>> shapesMovedBy(const Model& level, std::span<const PosedShape> ofRig)
{
    std::map<int, std::size_t> next;
    for (std::size_t index = ofRig.size(); index-- > 0;)
        next[ofRig[index].node] = index;
    std::vector<std::pair<std::size_t, std::size_t>> shapes;
    for (const PosedShape& placed : poseShapes(level, poseAt(level))) {
        const std::size_t mover = std::min(next.at(placed.node)++, ofRig.size() - 1);
        if (placed.visible)
            shapes.emplace_back(placed.shape, mover);
    }
    return shapes;
}

} // namespace

ChainRequest Crowd::chainFor(const ModelRef& input)
{
    if (input->levels > 1)
        return {input};
    constexpr std::uint64_t mostSimplifiedWell = 30'000;
    // The built-in figure is a coarse cage for a round shape.
    const bool isSample = input == sampleModel();
    const double finest = double(input->summary.triangles) * (isSample ? 8 : 1);
    const double coarsest = std::min(finest / 4, std::max(80.0, finest / 4000));
    LodChainOptions options{
        .refining = {.subdivision = {.scheme = Scheme::Curved, .maxTriangles = addressableTriangles},
                     .simplification =
                         SimplifyOptions{.isFast = isSample || input->summary.triangles > mostSimplifiedWell}},
        .isQuick = true};
    for (int level = 0; level < Crowd::madeLevels; ++level)
        options.budgets.push_back(std::uint64_t(
            std::max(1.0, std::round(finest * std::pow(coarsest / finest, double(level) / (Crowd::madeLevels - 1))))));
    return {input, options};
}

Crowd::Crowd(const ChainRequest& request, const JobControl& job) : m_input(request.input)
{
    const ChainPreviews chain = makeChainPreviews(request, subJob(job, 0, 0.9));
    for (std::size_t level = chain.levels.size(); level-- > 0;)
        m_levels.push_back({chain.levels[level]});
    const std::vector<PosedShape> ofRig = poseShapes(rig(), poseAt(rig()));
    for (Level& level : m_levels)
        level.shapes = shapesMovedBy(level.preview->refined.model, ofRig);

    // Few vertices bound it, with the error added.
    const Model& coarsest = m_levels[0].preview->refined.model;
    const int clips = int(coarsest.clips.size());
    for (int clip = -1; clip < clips; ++clip) {
        checkpoint(job, 0.9 + 0.1 * (clip + 1) / (clips + 1));
        m_framings.push_back(findFraming(clip < 0 ? m_levels.back().preview->refined.model : coarsest, clip, true));
        if (clip >= 0 && duration(coarsest.clips[std::size_t(clip)]) > 0)
            m_movingClips.push_back(clip);
    }
    // A rest pose may lie anywhere, at any size, so a typical clip says how the model stands.
    std::vector<Framing> typical(m_framings.begin() + (clips > 0 ? 1 : 0), m_framings.end());
    std::ranges::sort(typical, {}, &Framing::radius);
    // Of two, the smaller: one that flies apart would leave the model too small to see.
    m_unit = typical[(typical.size() - 1) / 2].radius;
    std::ranges::sort(typical, {}, &Framing::floor);
    m_middle = typical[typical.size() / 2].floor + m_unit;
    for (std::size_t level = chain.levels.size(); level-- > 0;)
        m_errors.push_back(chain.height / chain.measures[level].screenHeight / m_unit);
}

const Model& Crowd::rig() const
{
    return m_input->levels > 1 ? m_input->model : m_levels.back().preview->refined.model;
}

ModelInstance Crowd::instanceAt(std::size_t index, const glm::vec3& centre)
{
    constexpr double widestTurn = 1.4;
    const double heading = (scattered(index, std::numbers::sqrt2) - 0.5) * widestTurn;
    return {centre, float(poseOf(index)), {std::cos(heading), std::sin(heading)}};
}

int Crowd::clipOf(std::size_t pose, ClipChoice clip) const
{
    if (clip || m_movingClips.empty())
        return clip.value_or(m_framings.size() > 1 ? 0 : -1);
    return m_movingClips[pose * m_movingClips.size() / poses];
}

double Crowd::boundingRadius(std::size_t instance, ClipChoice clip) const
{
    // The framing has only some vertices, of some poses.
    constexpr double margin = 1.1;
    const Framing& framing = m_framings[std::size_t(clipOf(poseOf(instance), clip)) + 1];
    return (margin * framing.radius + std::abs(framing.centre.y - m_middle)) / m_unit + m_errors[0];
}

std::vector<std::shared_ptr<const std::vector<Deformation>>> Crowd::posesAt(ClipChoice clip, double clock) const
{
    const std::size_t count = m_framings.size() > 1 && clip != -1 ? poses : 1;
    std::vector<std::vector<PosedShape>> posed(count);
    const auto poseOne = [&](std::size_t index) {
        const int played = clipOf(index, clip);
        const double length = played < 0 ? 0 : duration(rig().clips[std::size_t(played)]);
        const Pose pose =
            poseAt(rig(), played,
                   length > 0 ? length * glm::fract(clock / length + scattered(index, std::numbers::sqrt3)) : 0);
        Framing framing = m_framings[std::size_t(played) + 1];
        framing.centre.y = m_middle;
        framing.radius = m_unit;
        const glm::dmat4 toUnitSphere = framing.toUnitSphere(pose);
        posed[index] = poseShapes(rig(), pose);
        for (PosedShape& placed : posed[index]) {
            placed.deformation.world = toUnitSphere * placed.deformation.world;
            for (glm::dmat4& bone : placed.deformation.bones)
                bone = toUnitSphere * bone;
        }
    };
    parallelForEach(count, {}, poseOne, 8);
    std::vector<std::shared_ptr<const std::vector<Deformation>>> ofShapes;
    for (std::size_t shape = 0; shape < posed[0].size(); ++shape) {
        std::vector<Deformation> deformations;
        deformations.reserve(count);
        for (std::vector<PosedShape>& ofPose : posed)
            deformations.push_back(std::move(ofPose[shape].deformation));
        ofShapes.push_back(std::make_shared<const std::vector<Deformation>>(std::move(deformations)));
    }
    return ofShapes;
}

std::vector<Item> Crowd::itemsFor(std::vector<std::vector<ModelInstance>> instances, const Settings& settings,
                                  double radius, ClipChoice clip, double clock, bool colorsByLevel) const
{
    const auto posed = posesAt(clip, clock);
    std::vector<Item> items;
    for (std::size_t level = instances.size(); level-- > 0;) {
        if (instances[level].empty())
            continue;
        const auto shared = std::make_shared<const std::vector<ModelInstance>>(std::move(instances[level]));
        const PreviewRef& preview = m_levels[level].preview;
        for (const auto& [shape, mover] : m_levels[level].shapes) {
            for (const Primitive& primitive : preview->refined.model.shapes[shape].primitives) {
                SkinnedItem item{.mesh = {preview, &primitive.mesh},
                                 .instancing = {{shared, posed[mover], float(radius)}}};
                applyMaterial(item, primitive, *preview, settings, Lighting::Studio);
                if (colorsByLevel) {
                    item.maps = {};
                    item.vertexColors = false;
                    item.material = {.color = glm::vec4(toLinear(levelColor(int(level))), 1)};
                }
                if (!primitive.mesh.triangles.empty())
                    items.emplace_back(std::move(item));
            }
        }
    }
    return items;
}

} // namespace tessera::ui
