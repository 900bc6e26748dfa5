#include "planet/patches/surroundings.h"

#include "planet/patches/tile_samples.h"

// As in noise.cpp, nothing here may give other bits on another instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "planet/patches/surroundings.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::planet::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;

void lookOver(const Surroundings& land, const glm::ivec2& halves, Sines& sines)
{
    constexpr int side = Surroundings::side;
    const CappedTag<float, patchCells> floats;
    const int one = (halves.x >> 1) + side * (halves.y >> 1);
    const int other = ((halves.x + 1) >> 1) + side * ((halves.y + 1) >> 1);
    const auto lanes = int(Lanes(floats));
    for (int y = 0; y < patchSide; ++y) {
        for (int first = 0; first < patchSide; first += lanes) {
            // The last vector overlaps the one before it.
            const int x = std::min(first, patchSide - lanes);
            const int from = x + lookout + side * (y + lookout);
            auto rise = Zero(floats);
            auto squared = Set(floats, 1e-12F);
            for (int axis = 0; axis < 3; ++axis) {
                const float* place = &land.place[axis][from];
                const auto seen = Mul(Add(LoadU(floats, place + one), LoadU(floats, place + other)), Set(floats, 0.5F));
                const auto along = Sub(seen, LoadU(floats, place));
                rise = Add(rise, Mul(along, LoadU(floats, &land.up[axis][from])));
                squared = Add(squared, Mul(along, along));
            }
            float* highest = &sines[x + patchSide * y];
            StoreU(Max(LoadU(floats, highest), Div(rise, Sqrt(squared))), floats, highest);
        }
    }
}

} // namespace tessera::planet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::planet {

HWY_EXPORT(lookOver);

Surroundings::Surroundings(const Terrain& terrain, const TerrainTile& tile)
{
    const TileSamples samples(terrain, tile, {.border = lookout, .smoothed = true});
    const glm::ivec2 last = tile.cells() + lookout;
    const glm::dvec3 origin = samples.position(0, 0);
    const double toSquares = 1 / (samples.spacing * terrain.options.radius);
    for (int point = 0; point < side * side; ++point) {
        const glm::ivec2 at = glm::min(glm::ivec2(point % side, point / side) - lookout, last);
        const glm::vec3 inSquares = (samples.position(at.x, at.y) - origin) * toSquares;
        for (int axis = 0; axis < 3; ++axis) {
            place[axis][point] = inSquares[axis];
            up[axis][point] = float(samples.direction(at.x, at.y)[axis]);
        }
    }
}

void Surroundings::look(const glm::ivec2& halves, Sines& sines) const
{
    HWY_DYNAMIC_DISPATCH(lookOver)(*this, halves, sines);
}

} // namespace tessera::planet
#endif
