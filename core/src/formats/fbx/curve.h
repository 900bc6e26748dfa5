#pragma once

#include "formats/fbx/document.h"

namespace tessera::fbx {

/// One animated number. Times are in seconds.
class Curve {
public:
    /// Throws FileError.
    Curve(Document& document, const Object& object);

    [[nodiscard]] bool isEmpty() const { return m_keys.empty(); }
    /// These three need a key.
    [[nodiscard]] double valueAt(double time) const;
    [[nodiscard]] glm::dvec2 span() const { return {m_keys.front().time, m_keys.back().time}; }
    [[nodiscard]] bool isConstant() const { return m_isConstant; }

    /// How many keys its repeats add within `range`.
    [[nodiscard]] double repeatedKeys(const glm::dvec2& range) const;
    /// Adds the times within `range` at which it has a key or a repeat of one, and those just beside a jump.
    void addKeyTimes(const glm::dvec2& range, std::vector<double>& times) const;

private:
    enum class Interpolation : std::uint8_t { HoldThis, HoldNext, Linear, Cubic };
    /// A Bézier handle: its slope, and its length as a share of the time to the next key on that side.
    struct Tangent {
        double slope = 0;
        double weight = 1.0 / 3;
    };
    struct Key {
        double time = 0;
        double value = 0;
        Interpolation interpolation = Interpolation::Linear;
        Tangent in;
        Tangent out;
    };
    struct Extrapolation {
        /// The format's letters: Constant, Keep the slope, Repeat, Mirror, or repeat and Add the change.
        std::int64_t mode = 'C';
        double repeats = HUGE_VAL;

        [[nodiscard]] bool isCyclic() const { return mode == 'R' || mode == 'M' || mode == 'A'; }
    };

    void setTangents(std::size_t index, std::uint32_t flags, std::span<const float, 4> data);
    [[nodiscard]] double automaticSlope(std::size_t index, std::uint32_t flags, double bias) const;
    [[nodiscard]] double chordSlope(std::size_t from, std::size_t to) const;
    /// The first and the last repeat that reach `range`, where the keys themselves are repeat 0.
    [[nodiscard]] glm::dvec2 cyclesIn(const glm::dvec2& range) const;
    [[nodiscard]] double interpolate(double time) const;
    [[nodiscard]] double extrapolate(double time, bool isBefore) const;

    std::vector<Key> m_keys;
    Extrapolation m_before;
    Extrapolation m_after;
    bool m_isConstant = true;
};

} // namespace tessera::fbx
