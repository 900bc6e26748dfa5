// Autodesk documents the flags of a key, but not how automatic tangents are found. The rules here are those that the
// ufbx project measured in Maya and MotionBuilder.

#include "formats/fbx/curve.h"

#include <bit>

namespace tessera::fbx {
namespace {

namespace keyFlag {
constexpr std::uint32_t constant = 0x2, cubic = 0x8, holdsNext = 0x100, tcb = 0x200, user = 0x400,
                        flatBesideEqual = 0x1000, timeIndependent = 0x2000, noOvershoot = 0x4000,
                        weightedOut = 0x1000000, weightedNextIn = 0x2000000;
} // namespace keyFlag

/// Far less than a frame, and still a different float for as long as that can be.
double instantAt(double time, const glm::dvec2& range)
{
    return std::max(1e-4, (time - range.x) * 1e-6);
}

double bezier(double a, double b, double c, double d, double t)
{
    const double s = 1 - t;
    return s * s * s * a + 3 * s * t * (s * b + t * c) + t * t * t * d;
}

/// From version 7.2 on, a text file prints the bits of each float as a whole number.
Buffer<float> readKeyData(Document& document, const Object& object)
{
    const Record& record = object.record["KeyAttrDataFloat"];
    if (!document.tree.isText || document.tree.version < 7200)
        return document.array<float>(object, record);
    Buffer<float> data;
    for (const double number : document.array<double>(object, record))
        data.push_back(number == std::floor(number) ? std::bit_cast<float>(std::uint32_t(toInteger(number)))
                                                    : float(number));
    return data;
}

} // namespace

Curve::Curve(Document& document, const Object& object)
{
    const auto times = document.array<std::int64_t>(object, object.record["KeyTime"]);
    const auto values = document.finiteArray<float>(object, object.record["KeyValueFloat"]);
    const auto flags = document.array<std::int32_t>(object, object.record["KeyAttrFlags"]);
    const auto runs = document.array<std::int32_t>(object, object.record["KeyAttrRefCount"]);
    const Buffer<float> data = readKeyData(document, object);
    if (times.size() != values.size() || flags.size() != runs.size() || data.size() != 4 * runs.size())
        object.fail("the arrays of an animation curve differ in length");
    if (!std::ranges::is_sorted(times))
        object.fail("the keys of an animation curve are out of order");
    m_keys.reserve(times.size());
    for (std::size_t key = 0; key < times.size(); ++key)
        m_keys.push_back({double(times[key]) / document.ticksPerSecond, values[key]});
    // Keys that follow each other share their attributes. Any that are left without are linear.
    std::size_t key = 0;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        for (std::int32_t left = runs[run]; left > 0 && key < m_keys.size(); --left)
            setTangents(key++, std::uint32_t(flags[run]), std::span(data).subspan(4 * run).first<4>());
    }
    for (const Key& each : m_keys) {
        if (!std::isfinite(each.in.slope + each.out.slope))
            object.fail("a tangent of an animation curve is not finite");
        m_isConstant &= each.value == m_keys[0].value && each.in.slope == 0 && each.out.slope == 0;
    }
    for (const auto& [name, side] :
         {std::pair("Pre-Extrapolation", &m_before), std::pair("Post-Extrapolation", &m_after)}) {
        const Record& record = object.record[name];
        side->mode = record["Type"].value().integer;
        if (record["Repetition"] && record["Repetition"].value().real >= 0)
            side->repeats = record["Repetition"].value().real;
    }
}

double Curve::chordSlope(std::size_t from, std::size_t to) const
{
    const double duration = m_keys[to].time - m_keys[from].time;
    return duration > 0 ? (m_keys[to].value - m_keys[from].value) / duration : 0;
}

/// A key's data are its own slope out, the next key's slope in, and both weights. TCB keys have their three numbers
/// there, and automatic ones have biases in place of the slopes.
void Curve::setTangents(std::size_t index, std::uint32_t flags, std::span<const float, 4> data)
{
    Key& key = m_keys[index];
    const std::size_t previous = index - (index > 0 ? 1 : 0);
    const std::size_t next = std::min(index + 1, m_keys.size() - 1);
    Tangent nextIn;
    if ((flags & keyFlag::constant) != 0) {
        key.interpolation = (flags & keyFlag::holdsNext) != 0 ? Interpolation::HoldNext : Interpolation::HoldThis;
    } else if ((flags & keyFlag::cubic) == 0) {
        key.out.slope = nextIn.slope = chordSlope(index, next);
    } else if ((flags & keyFlag::tcb) != 0) {
        // Kochanek and Bartels, "Interpolating Splines with Local Tension, Continuity, and Bias Control", 1984.
        key.interpolation = Interpolation::Cubic;
        const double share = (previous == index || next == index ? 1 : 0.5) * (1 - data[0]);
        const double behind = share * (1 + data[2]) * chordSlope(previous, index);
        const double ahead = share * (1 - data[2]) * chordSlope(index, next);
        key.in.slope = (1 - data[1]) * behind + (1 + data[1]) * ahead;
        key.out.slope = (1 + data[1]) * behind + (1 - data[1]) * ahead;
    } else {
        key.interpolation = Interpolation::Cubic;
        const auto weights = std::bit_cast<std::uint32_t>(data[2]); // two numbers, in ten-thousandths
        if ((flags & keyFlag::weightedOut) != 0)
            key.out.weight = std::min((weights & 0xffff) / 1e4, 1.0);
        if ((flags & keyFlag::weightedNextIn) != 0)
            nextIn.weight = std::min((weights >> 16) / 1e4, 1.0);
        key.out.slope = data[0];
        nextIn.slope = data[1];
        if ((flags & keyFlag::user) == 0) {
            key.in.slope = automaticSlope(index, flags, -key.in.slope);
            key.out.slope = automaticSlope(index, flags, key.out.slope);
        }
    }
    if (next != index)
        m_keys[next].in = nextIn;
}

/// The bias is in percent, towards the chord ahead.
double Curve::automaticSlope(std::size_t index, std::uint32_t flags, double bias) const
{
    const Key& key = m_keys[index];
    const std::size_t previous = index > 0 && m_keys[index - 1].time < key.time ? index - 1 : index;
    const std::size_t next = index + 1 < m_keys.size() && m_keys[index + 1].time > key.time ? index + 1 : index;
    const bool isEnd = previous == index || next == index;
    const double behind = chordSlope(previous == index ? index : previous, previous == index ? next : index);
    const double ahead = next == index ? behind : chordSlope(index, next);
    if (((flags & keyFlag::flatBesideEqual) != 0 && (behind == 0 || ahead == 0)) ||
        ((flags & keyFlag::noOvershoot) != 0 && isEnd) || previous == next)
        return 0;
    double slope = chordSlope(previous, next);
    if ((flags & keyFlag::timeIndependent) == 0) {
        const double along = (key.time - m_keys[previous].time) / (m_keys[next].time - m_keys[previous].time);
        slope = (slope + std::lerp(behind, ahead, along)) / 2;
        const double towardsChord = (bias > 0 ? ahead : behind) - slope;
        const double excess = std::max(std::abs(bias) / 100 - 5, 0.0);
        slope += towardsChord * std::abs(bias) / 100 +
                 std::copysign(40 * excess * excess, std::abs(towardsChord) > 1e-5 ? towardsChord : bias);
    }
    if ((flags & keyFlag::noOvershoot) == 0)
        return slope;
    // Neither handle may pass the value of the key on its side.
    const double sign = slope < 0 ? -1 : 1;
    const auto steepest = [&](double chord, double weight) {
        return weight > 0 ? std::max(sign * chord / weight, 0.0) : 0;
    };
    return sign * std::min({sign * slope, steepest(behind, key.in.weight), steepest(ahead, key.out.weight)});
}

double Curve::interpolate(double time) const
{
    // A time that was meant to be a key's may have been rounded to just before it.
    constexpr double rounding = 1e-9;
    const auto after = std::ranges::upper_bound(m_keys, time + rounding, {}, &Key::time);
    if (after == m_keys.begin())
        return after->value;
    const Key& from = after[-1];
    if (after == m_keys.end() || time - from.time < rounding || from.interpolation == Interpolation::HoldThis)
        return from.value;
    if (from.interpolation == Interpolation::HoldNext)
        return after->value;
    const double duration = after->time - from.time;
    const double along = (time - from.time) / duration;
    if (from.interpolation == Interpolation::Linear)
        return std::lerp(from.value, after->value, along);
    double parameter = along;
    if (from.out.weight != Tangent().weight || after->in.weight != Tangent().weight) {
        // Time rises with the parameter, so bisection finds it.
        parameter = 0.5;
        for (int halving = 2; halving < 40; ++halving)
            parameter +=
                std::ldexp(bezier(0, from.out.weight, 1 - after->in.weight, 1, parameter) < along ? 1 : -1, -halving);
    }
    return bezier(from.value, from.value + from.out.slope * from.out.weight * duration,
                  after->value - after->in.slope * after->in.weight * duration, after->value, parameter);
}

double Curve::extrapolate(double time, bool isBefore) const
{
    const Extrapolation& rule = isBefore ? m_before : m_after;
    const Key& nearest = isBefore ? m_keys.front() : m_keys.back();
    const Key& furthest = isBefore ? m_keys.back() : m_keys.front();
    if (rule.mode == 'K')
        return nearest.value + (isBefore ? nearest.out : nearest.in).slope * (time - nearest.time);
    const double beyond = (time - nearest.time) / (nearest.time - furthest.time);
    if (!rule.isCyclic() || rule.repeats < 1 || !std::isfinite(beyond))
        return nearest.value;
    const double cycle = std::min(std::floor(beyond + 1e-9), std::floor(rule.repeats) - 1);
    const double within = std::clamp(beyond - cycle, 0.0, 1.0);
    const bool runsBack = rule.mode == 'M' && std::fmod(cycle, 2) == 0;
    return interpolate(std::lerp(furthest.time, nearest.time, runsBack ? 1 - within : within)) +
           (rule.mode == 'A' ? (cycle + 1) * (nearest.value - furthest.value) : 0);
}

double Curve::valueAt(double time) const
{
    const bool isBefore = time < m_keys.front().time - 1e-9;
    return isBefore || time > m_keys.back().time + 1e-9 ? extrapolate(time, isBefore) : interpolate(time);
}

glm::dvec2 Curve::cyclesIn(const glm::dvec2& range) const
{
    const glm::dvec2 own = span();
    const double length = own.y - own.x;
    const auto cyclesTo = [&](const Extrapolation& rule, double distance) {
        return rule.isCyclic() && length > 0 ? std::clamp(std::ceil(distance / length), 0.0, std::floor(rule.repeats))
                                             : 0;
    };
    return {-cyclesTo(m_before, own.x - range.x), cyclesTo(m_after, range.y - own.y)};
}

double Curve::repeatedKeys(const glm::dvec2& range) const
{
    const glm::dvec2 cycles = isConstant() ? glm::dvec2(0) : cyclesIn(range);
    return (cycles.y - cycles.x) * double(m_keys.size());
}

void Curve::addKeyTimes(const glm::dvec2& range, std::vector<double>& times) const
{
    const glm::dvec2 own = span();
    const double length = own.y - own.x;
    const glm::dvec2 cycles = cyclesIn(range);
    for (auto cycle = std::int64_t(cycles.x); cycle <= std::int64_t(cycles.y); ++cycle) {
        const bool isMirrored = cycle % 2 != 0 && (cycle < 0 ? m_before : m_after).mode == 'M';
        for (std::size_t index = 0; index < m_keys.size(); ++index) {
            const Key& key = m_keys[index];
            const double time = (isMirrored ? own.x + own.y - key.time : key.time) + double(cycle) * length;
            const bool jumpsIn = index > 0 && m_keys[index - 1].interpolation == Interpolation::HoldThis &&
                                 m_keys[index - 1].value != key.value;
            const bool jumpsOut = index + 1 < m_keys.size() && key.interpolation == Interpolation::HoldNext &&
                                  m_keys[index + 1].value != key.value;
            const bool mayJump = jumpsIn || jumpsOut || (cycle != 0 && (index == 0 || index + 1 == m_keys.size()));
            for (int side = mayJump ? -1 : 0; side <= (mayJump ? 1 : 0); ++side) {
                if (const double beside = time + side * instantAt(time, range); beside > range.x && beside < range.y)
                    times.push_back(beside);
            }
        }
    }
}

} // namespace tessera::fbx
