#include "formats/fbx/take.h"

#include "base/parallel.h"

namespace tessera::fbx {
namespace {

/// A negative scale keeps its sign, but for a weight of 0.
glm::dvec3 signedPower(const glm::dvec3& base, double exponent)
{
    return exponent <= 0 ? glm::dvec3(1) : glm::sign(base) * glm::pow(glm::abs(base), glm::dvec3(exponent));
}

} // namespace

glm::dvec3 Track::Contribution::valueAt(double time) const
{
    glm::dvec3 value = constant;
    for (int k = 0; k < 3; ++k)
        value[k] = curves[k] ? curves[k]->valueAt(time) : value[k];
    return value;
}

glm::dvec3 Track::valueAt(double time, const glm::dvec3& rest, const RotationOrder& order) const
{
    glm::dvec3 below = rest;
    for (const Contribution& contribution : contributions) {
        const Layer& layer = *contribution.layer;
        const glm::dvec3 own = contribution.valueAt(time);
        if (layer.isLowest || layer.blend == Layer::Blend::Override) {
            below = own;
            continue;
        }
        const double weight = std::clamp(layer.weight.valueAt(time).x / 100, 0.0, 1.0);
        const bool adds = layer.blend == Layer::Blend::Additive;
        if (property == "Lcl Rotation" && layer.composesRotation) {
            const glm::dquat lower = fromEuler(below, order);
            below =
                toEuler(glm::slerp(lower, adds ? lower * fromEuler(own, order) : fromEuler(own, order), weight), order);
        } else if (property == "Lcl Scaling" && layer.composesScale) {
            below = (adds ? below : signedPower(below, 1 - weight)) * signedPower(own, weight);
        } else {
            below = below * (adds ? 1 : 1 - weight) + own * weight;
        }
    }
    return below;
}

void Track::addMovingCurves(std::vector<const Curve*>& curves) const
{
    for (const Contribution& contribution : contributions) {
        for (const Contribution* part : {&contribution, &contribution.layer->weight})
            std::ranges::copy_if(part->curves, std::back_inserter(curves),
                                 [](const Curve* curve) { return curve && !curve->isConstant(); });
    }
}

Take::Take(Document& document, const Object& stack) : name(stack.name)
{
    const std::vector<const Object*> layers = stack.sourcesOf("AnimationLayer");
    const auto isSolo = [](const Object* layer) { return layer->number("Solo", 0) != 0; };
    const bool hasSolo = std::ranges::any_of(layers, isSolo);
    for (const Object* layer : layers) {
        const bool isLowest = layer == layers[0];
        if (layer->number("Mute", 0) == 0 && (!hasSolo || isLowest || isSolo(layer)))
            readLayer(document, *layer, isLowest);
    }

    range = rangeOf(stack, document.ticksPerSecond);
    for (const auto& [object, curve] : m_curves) {
        if (curve.repeatedKeys(range) > 1e6)
            document.passLimit(fmt::format("1,000,000 keys in a repeating curve, in the take {}", excerpt(name)));
    }
}

glm::dvec2 Take::rangeOf(const Object& stack, double ticksPerSecond) const
{
    for (const std::string prefix : {"Local", "Reference"}) {
        const glm::dvec2 ticks(toInteger(stack.number(prefix + "Start", 0)),
                               toInteger(stack.number(prefix + "Stop", 0)));
        if (ticks.y > ticks.x)
            return ticks / ticksPerSecond;
    }
    glm::dvec2 keyed(HUGE_VAL, -HUGE_VAL);
    for (const auto& [object, curve] : m_curves) {
        if (!curve.isEmpty())
            keyed = {std::min(keyed.x, curve.span().x), std::max(keyed.y, curve.span().y)};
    }
    return keyed.y >= keyed.x ? keyed : glm::dvec2(0);
}

void Take::readLayer(Document& document, const Object& object, bool isLowest)
{
    const double mode = object.number("BlendMode", 0);
    Layer& layer = m_layers.emplace_back(Layer{.isLowest = isLowest,
                                               .blend = mode == 0   ? Layer::Blend::Additive
                                                        : mode == 2 ? Layer::Blend::OverridePassthrough
                                                                    : Layer::Blend::Override,
                                               .weight = {.constant = object.vector("Weight", 100)},
                                               .composesRotation = object.number("RotationAccumulationMode", 0) == 0,
                                               .composesScale = object.number("ScaleAccumulationMode", 0) == 0});
    for (const Object* node : object.sourcesOf("AnimationCurveNode")) {
        checkpoint(withoutProgress(document.input.job), 0);
        for (const auto& [target, property] : node->targets) {
            if (property.empty())
                continue;
            const Track::Contribution contribution =
                readCurveNode(document, *node, layer, target->vector(property, property == "Lcl Scaling" ? 1 : 0));
            if (target == &object && property == "Weight") {
                layer.weight = contribution;
                continue;
            }
            Track& track = m_tracks[{target, property}];
            track.property = property;
            track.contributions.push_back(contribution);
        }
    }
}

/// Its components are the properties d|X, d|Y and d|Z, or a single one of any name.
Track::Contribution Take::readCurveNode(Document& document, const Object& node, const Layer& layer,
                                        const glm::dvec3& rest)
{
    const auto componentOf = [](std::string_view property) {
        return property == "d|Y" ? 1 : property == "d|Z" ? 2 : 0;
    };
    Track::Contribution contribution{.layer = &layer, .constant = rest};
    for (const Record& property : node.record["Properties70"].children) {
        if (property.text().starts_with("d|"))
            contribution.constant[componentOf(property.text())] = node.valueOf(property).x;
    }
    for (const auto& [source, property] : node.sources) {
        if (!source->is("AnimationCurve"))
            continue;
        if (const Curve& curve = m_curves.try_emplace(source, document, *source).first->second; !curve.isEmpty())
            contribution.curves[componentOf(property)] = &curve;
    }
    return contribution;
}

const Track* Take::find(const Object& object, std::string_view property) const
{
    const auto found = m_tracks.find({&object, property});
    return found == m_tracks.end() ? nullptr : &found->second;
}

} // namespace tessera::fbx
