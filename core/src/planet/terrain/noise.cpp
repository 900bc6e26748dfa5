#include "planet/terrain/noise.h"

#include <glm/gtc/quaternion.hpp>
#include <random>

// Highway includes this file again for each instruction set. Nothing here may use MulAdd or an approximation, whose
// results differ between them. Scalable vectors have no size, so they cannot be put in an array or a class.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "planet/terrain/noise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::planet::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
// Scalable vectors are built into the compiler, so their operations are not found through their arguments.
using namespace hn;

/// Three of them add up within 31 bits.
constexpr std::int32_t axisKeys[3] = {0x1e3779b1, 0x25ebca77, 0x12b2ae3d};

/// The steps of noise on vectors of floats or of doubles. Hashes have 32 bits in both.
template <class Real>
struct NoiseLattice {
    using Tag = hn::CappedTag<Real, 64 / sizeof(Real)>;
    using Reals = hn::Vec<Tag>;
    using Mask = hn::Mask<Tag>;
    using Bits = hn::Vec<hn::Rebind<std::uint32_t, Tag>>;
    static constexpr Tag reals{};
    static constexpr hn::Rebind<std::uint32_t, Tag> bits{};
    static constexpr hn::Rebind<std::int32_t, Tag> integers{};
    static constexpr bool isDouble = std::is_same_v<Real, double>;

    alignas(64) std::int32_t corner[3][blockSize];
    alignas(64) Real within[3][blockSize];

    HWY_INLINE void locate(const glm::dmat3& toLattice, const glm::dvec3& offset, const PointBlock& points)
    {
        const hn::CappedTag<double, 8> doubles;
        const hn::Rebind<std::int32_t, decltype(doubles)> fewIntegers;
        const hn::Rebind<Real, decltype(doubles)> fewReals;
        for (int axis = 0; axis < 3; ++axis) {
            const auto ofX = Set(doubles, toLattice[0][axis]);
            const auto ofY = Set(doubles, toLattice[1][axis]);
            const auto ofZ = Set(doubles, toLattice[2][axis]);
            const auto shift = Set(doubles, offset[axis]);
            for (std::size_t at = 0; at < blockSize; at += Lanes(doubles)) {
                const auto place =
                    Add(Add(Mul(Load(doubles, &points.x[at]), ofX), Mul(Load(doubles, &points.y[at]), ofY)),
                        Add(Mul(Load(doubles, &points.z[at]), ofZ), shift));
                const auto whole = Floor(place);
                Store(DemoteTo(fewIntegers, whole), fewIntegers, &corner[axis][at]);
                if constexpr (isDouble)
                    Store(Sub(place, whole), fewReals, &within[axis][at]);
                else
                    Store(DemoteTo(fewReals, Sub(place, whole)), fewReals, &within[axis][at]);
            }
        }
    }

    [[nodiscard]] HWY_INLINE Bits keyAt(std::size_t at, std::uint32_t salt) const
    {
        Bits key = Set(bits, salt);
        for (int axis = 0; axis < 3; ++axis)
            key = Add(key, Mul(BitCast(bits, Load(integers, &corner[axis][at])), Set(bits, axisKeys[axis])));
        return key;
    }

    static HWY_INLINE Bits scramble(Bits key) { return Mul(Xor(key, hn::ShiftRight<15>(key)), Set(bits, 0x2c1b3c6dU)); }

    /// One byte of a hash, and those below it, as a number within ±2³¹.
    template <int Byte>
    static HWY_INLINE Reals draw(Bits hash)
    {
        if constexpr (isDouble)
            return PromoteTo(reals, BitCast(integers, hn::ShiftLeft<8 * Byte>(hash)));
        else
            return ConvertTo(reals, BitCast(integers, hn::ShiftLeft<8 * Byte>(hash)));
    }

    /// The kernel's radius² is 0.5. The common 0.6 reaches past the simplex, and leaves steps.
    static HWY_INLINE Reals weightAt(Reals x, Reals y, Reals z)
    {
        const Reals weight = Max(Sub(Sub(Set(reals, Real(0.5)), Mul(x, x)), Add(Mul(y, y), Mul(z, z))), Zero(reals));
        const Reals squared = Mul(weight, weight);
        return Mul(squared, squared);
    }

    static HWY_INLINE Bits keyStep(Mask stepped, int axis)
    {
        if constexpr (isDouble)
            return BitCast(bits, DemoteTo(integers, IfThenElseZero(stepped, Set(reals, axisKeys[axis]))));
        else
            return IfThenElseZero(RebindMask(bits, stepped), Set(bits, axisKeys[axis]));
    }

    /// Calls visit(hash, x, y, z) for the four corners of a point's simplex, with the point's offset from each.
    template <class Visit>
    HWY_INLINE void forEachCorner(std::size_t at, std::uint32_t salt, const Visit& visit) const
    {
        const Reals u = Load(reals, &within[0][at]);
        const Reals v = Load(reals, &within[1][at]);
        const Reals w = Load(reals, &within[2][at]);
        const Reals unskew = Mul(Add(Add(u, v), w), Set(reals, Real(1) / 6));
        const Reals x = Sub(u, unskew);
        const Reals y = Sub(v, unskew);
        const Reals z = Sub(w, unskew);
        const auto uv = Ge(u, v);
        const auto uw = Ge(u, w);
        const auto vw = Ge(v, w);
        const Bits key = keyAt(at, salt);
        // The second and third corners lie one step along each of the chosen axes.
        const auto visitStep = [&](Mask alongU, Mask alongV, Mask alongW, Real back) HWY_ATTR {
            const Reals stepped = Set(reals, back - 1);
            const Reals stayed = Set(reals, back);
            visit(scramble(Add(Add(key, keyStep(alongU, 0)), Add(keyStep(alongV, 1), keyStep(alongW, 2)))),
                  Add(x, IfThenElse(alongU, stepped, stayed)), Add(y, IfThenElse(alongV, stepped, stayed)),
                  Add(z, IfThenElse(alongW, stepped, stayed)));
        };
        const Reals half = Set(reals, Real(0.5));
        visit(scramble(key), x, y, z);
        visitStep(And(uv, uw), AndNot(uv, vw), Not(Or(uw, vw)), Real(1) / 6);
        visitStep(Or(uv, uw), Or(Not(uv), vw), Not(And(uw, vw)), Real(1) / 3);
        visit(scramble(Add(key, Set(bits, axisKeys[0] + axisKeys[1] + axisKeys[2]))), Sub(x, half), Sub(y, half),
              Sub(z, half));
    }

    [[nodiscard]] HWY_INLINE Reals simplexAt(std::size_t at, std::uint32_t salt) const
    {
        // Adding to −0 changes no bit.
        Reals sum = Set(reals, Real(-0.0));
        forEachCorner(at, salt, [&](Bits hash, Reals x, Reals y, Reals z) HWY_ATTR {
            sum = Add(sum, Mul(weightAt(x, y, z),
                               Add(Add(Mul(draw<0>(hash), x), Mul(draw<1>(hash), y)), Mul(draw<2>(hash), z))));
        });
        return Mul(sum, Set(reals, Real(100 * 0x1p-31)));
    }

    /// Along the lattice's own axes.
    HWY_INLINE void curlAt(std::size_t at, std::uint32_t salt, VectorBlock& vectors) const
    {
        Reals sumX = Zero(reals);
        Reals sumY = Zero(reals);
        Reals sumZ = Zero(reals);
        forEachCorner(at, salt, [&](Bits hash, Reals x, Reals y, Reals z) HWY_ATTR {
            const Reals weight = Mul(weightAt(x, y, z), Set(reals, Real(122 * 0x1p-31)));
            sumX = Add(sumX, Mul(weight, Sub(Mul(draw<1>(hash), z), Mul(draw<2>(hash), y))));
            sumY = Add(sumY, Mul(weight, Sub(Mul(draw<2>(hash), x), Mul(draw<0>(hash), z))));
            sumZ = Add(sumZ, Mul(weight, Sub(Mul(draw<0>(hash), y), Mul(draw<1>(hash), x))));
        });
        Store(sumX, reals, &vectors.x[at]);
        Store(sumY, reals, &vectors.y[at]);
        Store(sumZ, reals, &vectors.z[at]);
    }

    /// Each cube holds one ball that stays inside it, so no neighbour need be asked. A crater is where the ground cuts
    /// it.
    [[nodiscard]] HWY_INLINE Reals craterAt(std::size_t at, std::uint32_t salt) const
    {
        const Reals one = Set(reals, 1);
        const Reals half = Set(reals, Real(0.5));
        const Bits hash = scramble(scramble(keyAt(at, salt)));
        const Reals luck = Mul(draw<3>(hash), Set(reals, Real(0x1p-31)));
        const Reals radius = Add(Set(reals, Real(0.25)), Mul(Mul(luck, luck), Set(reals, Real(0.25))));
        const Reals play = Mul(Sub(half, radius), Set(reals, Real(0x1p-31)));
        const Reals x = Sub(Sub(Load(reals, &within[0][at]), half), Mul(draw<0>(hash), play));
        const Reals y = Sub(Sub(Load(reals, &within[1][at]), half), Mul(draw<1>(hash), play));
        const Reals z = Sub(Sub(Load(reals, &within[2][at]), half), Mul(draw<2>(hash), play));
        const Reals out = Min(Div(Add(Add(Mul(x, x), Mul(y, y)), Mul(z, z)), Mul(radius, radius)), one);
        const Reals in = Sub(one, out);
        const Reals bowl = Sub(Mul(out, Set(reals, 3)), one);
        const Reals apron = Mul(Mul(in, in), Mul(in, Set(reals, Real(1.5))));
        // The lower of the two, with the crease between them rounded.
        const Reals close = Max(Sub(half, Abs(Sub(bowl, apron))), Zero(reals));
        return Mul(Sub(Min(bowl, apron), Mul(Mul(close, close), half)), Add(radius, radius));
    }

    template <bool Craters>
    static HWY_FLATTEN void fill(const Octave& octave, const PointBlock& points, std::array<Real, blockSize>& values)
    {
        NoiseLattice lattice;
        lattice.locate(Craters ? octave.toCubes : octave.toSimplices, octave.offset, points);
        for (std::size_t at = 0; at < blockSize; at += Lanes(reals))
            StoreU(Craters ? lattice.craterAt(at, octave.salt) : lattice.simplexAt(at, octave.salt), reals,
                   &values[at]);
    }
};

HWY_INLINE void turnBy(const glm::mat3& turn, VectorBlock& vectors)
{
    for (std::size_t at = 0; at < blockSize; ++at)
        setVector(vectors, at, turn * glm::vec3(vectors.x[at], vectors.y[at], vectors.z[at]));
}

/// Adds up the waves of the four lattice points around each of a vector of points.
class StripeSum {
public:
    using Lattice = NoiseLattice<float>;
    using Reals = Lattice::Reals;
    using Mask = Lattice::Mask;

    static HWY_INLINE void at(const Lattice& lattice, std::uint32_t salt, const VectorBlock& across, std::size_t first,
                              PhaseBlock& phases)
    {
        const Reals u = Load(reals, &lattice.within[0][first]);
        const Reals v = Load(reals, &lattice.within[1][first]);
        const Reals w = Load(reals, &lattice.within[2][first]);
        const Reals unskew = Mul(Add(Add(u, v), w), Set(reals, 1.0F / 6));
        const Lattice::Bits key = lattice.keyAt(first, salt);
        Reals cosine = Zero(reals);
        Reals sine = Zero(reals);
        Reals weights = Zero(reals);
        const auto addCorner = [&](Mask alongU, Mask alongV, Mask alongW, float steps) HWY_ATTR {
            const Reals back = Sub(Set(reals, steps / 6), unskew);
            const Reals x = Sub(Add(u, back), IfThenElseZero(alongU, Set(reals, 1)));
            const Reals y = Sub(Add(v, back), IfThenElseZero(alongV, Set(reals, 1)));
            const Reals z = Sub(Add(w, back), IfThenElseZero(alongW, Set(reals, 1)));
            const auto hash = Lattice::scramble(Add(Add(key, Lattice::keyStep(alongU, 0)),
                                                    Add(Lattice::keyStep(alongV, 1), Lattice::keyStep(alongW, 2))));
            const Reals turns =
                Add(Add(Mul(x, Load(reals, &across.x[first])), Mul(y, Load(reals, &across.y[first]))),
                    Add(Mul(z, Load(reals, &across.z[first])), Mul(Lattice::draw<0>(hash), Set(reals, 0x1p-32F))));
            const Reals near = Max(Sub(Sub(Set(reals, 0.5F), Mul(x, x)), Add(Mul(y, y), Mul(z, z))), Zero(reals));
            const Reals weight = Mul(near, near);
            sine = Add(sine, Mul(weight, wave(turns)));
            cosine = Add(cosine, Mul(weight, wave(Add(turns, Set(reals, 0.25F)))));
            weights = Add(weights, weight);
        };
        const Mask uv = Ge(u, v);
        const Mask uw = Ge(u, w);
        const Mask vw = Ge(v, w);
        const Mask all = Eq(u, u);
        addCorner(Not(all), Not(all), Not(all), 0);
        addCorner(And(uv, uw), AndNot(uv, vw), Not(Or(uw, vw)), 1);
        addCorner(Or(uv, uw), Or(Not(uv), vw), Not(And(uw, vw)), 2);
        addCorner(all, all, all, 3);
        // Made a unit vector, but for where the waves cancel.
        const Reals length =
            Sqrt(Add(Add(Mul(cosine, cosine), Mul(sine, sine)), Mul(Mul(weights, weights), Set(reals, 0.3F))));
        const Reals scale = Div(Set(reals, 1.14F), length);
        Store(Mul(cosine, scale), reals, &phases.cosine[first]);
        Store(Mul(sine, scale), reals, &phases.sine[first]);
    }

private:
    static constexpr Lattice::Tag reals{};

    /// Nearly the sine of so many turns, from parabolas.
    static HWY_INLINE Reals wave(Reals turns)
    {
        const Reals part = Sub(turns, Round(turns));
        return Mul(part, Sub(Set(reals, 8), Mul(Abs(part), Set(reals, 16))));
    }
};

void stripeBlock(const Octave& octave, const PointBlock& points, const VectorBlock& across, PhaseBlock& phases)
{
    NoiseLattice<float> lattice;
    lattice.locate(octave.toSimplices, octave.offset, points);
    VectorBlock turned = across;
    turnBy(octave.toCubes / octave.frequency, turned);
    for (std::size_t at = 0; at < blockSize; at += Lanes(NoiseLattice<float>::reals))
        StripeSum::at(lattice, octave.salt, turned, at, phases);
}

HWY_FLATTEN void curlBlock(const Octave& octave, const PointBlock& points, VectorBlock& vectors)
{
    NoiseLattice<float> lattice;
    lattice.locate(octave.toSimplices, octave.offset, points);
    for (std::size_t at = 0; at < blockSize; at += Lanes(NoiseLattice<float>::reals))
        lattice.curlAt(at, octave.salt, vectors);
    turnBy(glm::transpose(octave.toCubes) / octave.frequency, vectors);
}

void floatBlock(const Octave& octave, const PointBlock& points, FloatBlock& values)
{
    NoiseLattice<float>::fill<false>(octave, points, values);
}

template <bool Craters>
void fillDoubles(const Octave& octave, Precision precision, const PointBlock& points, NoiseBlock& values)
{
    if (precision == Precision::Double) {
        NoiseLattice<double>::fill<Craters>(octave, points, values);
        return;
    }
    FloatBlock made;
    NoiseLattice<float>::fill<Craters>(octave, points, made);
    for (std::size_t at = 0; at < blockSize; ++at)
        values[at] = made[at];
}

void simplexBlock(const Octave& octave, Precision precision, const PointBlock& points, NoiseBlock& values)
{
    fillDoubles<false>(octave, precision, points, values);
}

void craterBlock(const Octave& octave, Precision precision, const PointBlock& points, NoiseBlock& values)
{
    fillDoubles<true>(octave, precision, points, values);
}

} // namespace tessera::planet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::planet {

HWY_EXPORT(simplexBlock);
HWY_EXPORT(floatBlock);
HWY_EXPORT(curlBlock);
HWY_EXPORT(craterBlock);
HWY_EXPORT(stripeBlock);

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

void simplexNoise(const Octave& octave, Precision precision, const PointBlock& points, NoiseBlock& values)
{
    HWY_DYNAMIC_DISPATCH(simplexBlock)(octave, precision, points, values);
}

void floatNoise(const Octave& octave, const PointBlock& points, FloatBlock& values)
{
    HWY_DYNAMIC_DISPATCH(floatBlock)(octave, points, values);
}

void curlNoise(const Octave& octave, const PointBlock& points, VectorBlock& vectors)
{
    HWY_DYNAMIC_DISPATCH(curlBlock)(octave, points, vectors);
}

void craterNoise(const Octave& octave, Precision precision, const PointBlock& points, NoiseBlock& values)
{
    HWY_DYNAMIC_DISPATCH(craterBlock)(octave, precision, points, values);
}

void stripeNoise(const Octave& octave, const PointBlock& points, const VectorBlock& across, PhaseBlock& phases)
{
    HWY_DYNAMIC_DISPATCH(stripeBlock)(octave, points, across, phases);
}

} // namespace tessera::planet
#endif
