#pragma once

#include "formats/fbx/curve.h"
#include "formats/fbx/euler.h"

namespace tessera::fbx {

struct Layer;

/// What the layers of a take do to one property of one object.
class Track {
public:
    struct Contribution {
        const Layer* layer;
        /// Null for a component that has none, and is `constant`.
        std::array<const Curve*, 3> curves{};
        glm::dvec3 constant{0};

        [[nodiscard]] glm::dvec3 valueAt(double time) const;
    };

    /// `rest` is what a layer above the lowest is blended with, if the lowest leaves the property alone.
    [[nodiscard]] glm::dvec3 valueAt(double time, const glm::dvec3& rest, const RotationOrder& order = xyz) const;
    /// All that it depends on and that are not constant, the layers' weights included.
    void addMovingCurves(std::vector<const Curve*>& curves) const;

    std::string_view property;
    /// From the lowest layer up.
    std::vector<Contribution> contributions;
};

struct Layer {
    enum class Blend { Additive, Override, OverridePassthrough };

    bool isLowest = false;
    Blend blend = Blend::Additive;
    /// In percent.
    Track::Contribution weight{};
    /// Rotations are composed and scales multiplied. Otherwise each component is blended by itself.
    bool composesRotation = true;
    bool composesScale = true;
};

/// An animation stack, which becomes a clip.
class Take {
public:
    /// Throws FileError.
    Take(Document& document, const Object& stack);
    Take(const Take&) = delete;
    Take& operator=(const Take&) = delete;

    /// Null unless the take animates that.
    [[nodiscard]] const Track* find(const Object& object, std::string_view property) const;
    [[nodiscard]] const auto& tracks() const { return m_tracks; }

    std::string name;
    /// Its first and last moment, in seconds.
    glm::dvec2 range{0};

private:
    /// What the take says, or else the span of its keys.
    [[nodiscard]] glm::dvec2 rangeOf(const Object& stack, double ticksPerSecond) const;
    void readLayer(Document& document, const Object& object, bool isLowest);
    Track::Contribution readCurveNode(Document& document, const Object& node, const Layer& layer,
                                      const glm::dvec3& rest);

    std::deque<Layer> m_layers;
    std::map<const Object*, Curve> m_curves;
    std::map<std::pair<const Object*, std::string_view>, Track> m_tracks;
};

} // namespace tessera::fbx
