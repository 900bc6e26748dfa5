#include "planet/noise.h"

#include <glm/gtc/quaternion.hpp>
#include <random>

// Highway includes this file again for each instruction set. Nothing here may use MulAdd or an approximation, whose
// results differ between them.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "planet/noise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::planet::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<FloatTag>;
using Bits = hn::Vec<hn::RebindToUnsigned<FloatTag>>;
constexpr FloatTag floats;
constexpr hn::RebindToUnsigned<FloatTag> bits;
constexpr hn::RebindToSigned<FloatTag> integers;
constexpr std::uint32_t axisKeys[3] = {0x9e3779b1, 0x85ebca77, 0xc2b2ae3d};

struct alignas(64) Cells {
    std::int32_t corner[3][blockSize];
    float within[3][blockSize];
};

HWY_INLINE void locate(const glm::dmat3& toLattice, const glm::dvec3& offset, const PointBlock& points, Cells& cells)
{
    const hn::CappedTag<double, 8> doubles;
    const hn::Rebind<std::int32_t, decltype(doubles)> fewIntegers;
    const hn::Rebind<float, decltype(doubles)> fewFloats;
    for (int axis = 0; axis < 3; ++axis) {
        const auto ofX = Set(doubles, toLattice[0][axis]);
        const auto ofY = Set(doubles, toLattice[1][axis]);
        const auto ofZ = Set(doubles, toLattice[2][axis]);
        const auto shift = Set(doubles, offset[axis]);
        for (std::size_t at = 0; at < blockSize; at += Lanes(doubles)) {
            const auto place = Add(Add(Mul(Load(doubles, &points.x[at]), ofX), Mul(Load(doubles, &points.y[at]), ofY)),
                                   Add(Mul(Load(doubles, &points.z[at]), ofZ), shift));
            const auto whole = Floor(place);
            Store(DemoteTo(fewIntegers, whole), fewIntegers, &cells.corner[axis][at]);
            Store(DemoteTo(fewFloats, Sub(place, whole)), fewFloats, &cells.within[axis][at]);
        }
    }
}

HWY_INLINE Bits keyOf(const Cells& cells, std::size_t at, std::uint32_t salt)
{
    Bits key = Set(bits, salt);
    for (int axis = 0; axis < 3; ++axis)
        key = Add(key, Mul(BitCast(bits, Load(integers, &cells.corner[axis][at])), Set(bits, axisKeys[axis])));
    return key;
}

HWY_INLINE Bits scramble(Bits key)
{
    return Mul(Xor(key, hn::ShiftRight<15>(key)), Set(bits, 0x2c1b3c6dU));
}

/// One byte of a hash, and those below it, as a number within ±2³¹.
template <int Byte>
HWY_INLINE Floats draw(Bits hash)
{
    return ConvertTo(floats, BitCast(integers, hn::ShiftLeft<8 * Byte>(hash)));
}

/// The kernel's radius² is 0.5. The common 0.6 reaches past the simplex, and leaves steps.
HWY_INLINE Floats fromCorner(Bits key, Floats x, Floats y, Floats z)
{
    const Bits hash = scramble(key);
    Floats weight = Max(Sub(Sub(Set(floats, 0.5F), Mul(x, x)), Add(Mul(y, y), Mul(z, z))), Zero(floats));
    weight = Mul(weight, weight);
    return Mul(Mul(weight, weight), Add(Add(Mul(draw<0>(hash), x), Mul(draw<1>(hash), y)), Mul(draw<2>(hash), z)));
}

/// The second or third corner, which lies one step along each of the chosen axes.
HWY_INLINE Floats fromStep(Bits key, const Floats (&first)[3], const hn::Mask<FloatTag> (&stepped)[3], float unskew)
{
    Floats from[3];
    for (int axis = 0; axis < 3; ++axis) {
        key = Add(key, IfThenElseZero(RebindMask(bits, stepped[axis]), Set(bits, axisKeys[axis])));
        from[axis] = Add(first[axis], IfThenElse(stepped[axis], Set(floats, unskew - 1), Set(floats, unskew)));
    }
    return fromCorner(key, from[0], from[1], from[2]);
}

void simplexBlock(const Octave& octave, const PointBlock& points, NoiseBlock& values)
{
    Cells cells;
    locate(octave.toSimplices, octave.offset, points, cells);
    for (std::size_t at = 0; at < blockSize; at += Lanes(floats)) {
        const Floats u = Load(floats, &cells.within[0][at]);
        const Floats v = Load(floats, &cells.within[1][at]);
        const Floats w = Load(floats, &cells.within[2][at]);
        const Floats unskew = Mul(Add(Add(u, v), w), Set(floats, 1.0F / 6));
        const Floats first[3] = {Sub(u, unskew), Sub(v, unskew), Sub(w, unskew)};
        const auto uv = Ge(u, v);
        const auto uw = Ge(u, w);
        const auto vw = Ge(v, w);
        const Bits key = keyOf(cells, at, octave.salt);
        const Floats half = Set(floats, 0.5F);

        Floats sum = fromCorner(key, first[0], first[1], first[2]);
        sum = Add(sum, fromStep(key, first, {And(uv, uw), AndNot(uv, vw), Not(Or(uw, vw))}, 1.0F / 6));
        sum = Add(sum, fromStep(key, first, {Or(uv, uw), Or(Not(uv), vw), Not(And(uw, vw))}, 1.0F / 3));
        sum = Add(sum, fromCorner(Add(key, Set(bits, axisKeys[0] + axisKeys[1] + axisKeys[2])), Sub(first[0], half),
                                  Sub(first[1], half), Sub(first[2], half)));
        StoreU(Mul(sum, Set(floats, 100 * 0x1p-31F)), floats, &values[at]);
    }
}

/// Each cube holds one ball that stays inside it, so no neighbour need be asked. A crater is where the ground cuts it.
void craterBlock(const Octave& octave, const PointBlock& points, NoiseBlock& values)
{
    Cells cells;
    locate(octave.toCubes, octave.offset, points, cells);
    const Floats one = Set(floats, 1.0F);
    const Floats half = Set(floats, 0.5F);
    for (std::size_t at = 0; at < blockSize; at += Lanes(floats)) {
        const Bits hash = scramble(scramble(keyOf(cells, at, octave.salt)));
        const Floats luck = Mul(draw<3>(hash), Set(floats, 0x1p-31F));
        const Floats radius = Add(Set(floats, 0.2F), Mul(Mul(luck, luck), Set(floats, 0.3F)));
        const Floats play = Mul(Sub(half, radius), Set(floats, 0x1p-31F));
        const Floats x = Sub(Sub(Load(floats, &cells.within[0][at]), half), Mul(draw<0>(hash), play));
        const Floats y = Sub(Sub(Load(floats, &cells.within[1][at]), half), Mul(draw<1>(hash), play));
        const Floats z = Sub(Sub(Load(floats, &cells.within[2][at]), half), Mul(draw<2>(hash), play));
        const Floats out = Min(Div(Add(Add(Mul(x, x), Mul(y, y)), Mul(z, z)), Mul(radius, radius)), one);
        const Floats in = Sub(one, out);
        const Floats bowl = Sub(Mul(out, Set(floats, 3.6F)), one);
        const Floats apron = Mul(Mul(in, in), Mul(in, Set(floats, 1.3F)));
        // The lower of the two, with the crease between them rounded.
        const Floats close = Max(Sub(Set(floats, 0.3F), Abs(Sub(bowl, apron))), Zero(floats));
        StoreU(Mul(Sub(Min(bowl, apron), Mul(Mul(close, close), Set(floats, 0.25F / 0.3F))), Add(radius, radius)),
               floats, &values[at]);
    }
}

} // namespace tessera::planet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::planet {

HWY_EXPORT(simplexBlock);
HWY_EXPORT(craterBlock);

Octave::Octave(double cellsPerUnit, std::uint64_t seed) : frequency(cellsPerUnit)
{
    // The standard fixes this engine's numbers, but not those of its distributions.
    std::mt19937_64 engine(seed);
    const auto next = [&] { return double(engine() >> 11) * 0x1p-52 - 1; };
    toCubes = glm::mat3_cast(glm::normalize(glm::dquat{next(), next(), next(), next()})) * frequency;
    toSimplices = (glm::dmat3(1) + 1.0 / 3) * toCubes;
    offset = glm::dvec3{next(), next(), next()} * 100.0;
    salt = std::uint32_t(engine());
}

void simplexNoise(const Octave& octave, const PointBlock& points, NoiseBlock& values)
{
    HWY_DYNAMIC_DISPATCH(simplexBlock)(octave, points, values);
}

void craterNoise(const Octave& octave, const PointBlock& points, NoiseBlock& values)
{
    HWY_DYNAMIC_DISPATCH(craterBlock)(octave, points, values);
}

} // namespace tessera::planet
#endif
