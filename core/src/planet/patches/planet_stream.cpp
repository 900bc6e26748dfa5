#include <tessera/planet_stream.h>

#include "base/parallel.h"
#include "planet/patches/assembly.h"
#include "planet/patches/quadtree.h"
#include "planet/patches/skyline.h"
#include "planet/patches/thinning.h"
#include "planet/scenic_spot.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {
namespace {

void validate(const PlanetStreamOptions& options)
{
    if (options.maxBytes < std::size_t{4} << 20)
        throw OptionError("A planet's patches need at least 4 MiB. Raise the option maxBytes.");
    if (options.textureDensity != 1 && options.textureDensity != 2 && options.textureDensity != planet::densestTexture)
        throw OptionError("The option textureDensity must be 1, 2 or 4.");
}

void validate(const PlanetCamera& camera)
{
    const double distance = glm::length(camera.eye);
    if (!(distance > 0 && std::isfinite(distance) && camera.pixelsPerRadian > 0 &&
          std::isfinite(camera.pixelsPerRadian) && camera.pixelError > 0 && camera.cellPixels > 0))
        throw OptionError("A camera needs a finite eye off the planet's centre, and pixelsPerRadian, pixelError and "
                          "cellPixels above 0.");
}

} // namespace

const std::shared_ptr<const planet::Terrain>& terrainOf(const PlanetSurface& surface)
{
    return surface.m_terrain;
}

PlanetSurface::PlanetSurface(const PlanetOptions& options) : m_terrain(std::make_shared<const planet::Terrain>(options))
{
}

const PlanetOptions& PlanetSurface::options() const
{
    return m_terrain->given;
}

const Diagnostics& PlanetSurface::warnings() const
{
    return m_terrain->warnings();
}

double PlanetSurface::radiusAt(const glm::dvec3& direction) const
{
    if (!(std::abs(glm::length(direction) - 1) < 1e-3))
        throw OptionError("A direction must have length 1.");
    return m_terrain->radiusAt(direction);
}

double PlanetSurface::radiusOf(double height) const
{
    return m_terrain->radiusOf(height);
}

double PlanetSurface::lowestAltitude() const
{
    return planet::lowestAltitude(*m_terrain);
}

double PlanetSurface::mountainSize() const
{
    return m_terrain->options.radius / m_terrain->mountainFrequency;
}

glm::vec3 PlanetSurface::waterColor(float depth) const
{
    return m_terrain->palette.water(depth);
}

PlanetCamera PlanetSurface::cameraAt(const PlanetViewpoint& viewpoint) const
{
    return planet::cameraAt(*m_terrain, viewpoint);
}

ScenicSpot PlanetSurface::findScenicSpot(const JobControl& job) const
{
    return planet::findScenicSpot(*m_terrain, job);
}

PlanetStream::PlanetStream(const PlanetSurface& surface, const PlanetStreamOptions& options)
{
    validate(options);
    m_tree = std::make_unique<planet::Quadtree>(terrainOf(surface), options);
}

PlanetStream::~PlanetStream() = default;
PlanetStream::PlanetStream(PlanetStream&&) noexcept = default;
PlanetStream& PlanetStream::operator=(PlanetStream&&) noexcept = default;

bool PlanetStream::update(const PlanetCamera& camera, float morphStep, const Post& post)
{
    validate(camera);
    if (!(morphStep > 0))
        throw OptionError("The morph step must be above 0.");
    return m_tree->update(camera, morphStep, post ? post : Post([](const std::function<void()>& task) { task(); }));
}

void PlanetStream::settle(const PlanetCamera& camera, const JobControl& job)
{
    validate(camera);
    m_tree->settle(camera, job);
}

std::vector<PlacedPatch> PlanetStream::patches() const
{
    return m_tree->leaves();
}

ThinnedPatches PlanetStream::thin(std::span<const PlacedPatch> wanted, const PlanetCamera& camera) const
{
    validate(camera);
    PlanetCamera relaxed = camera;
    relaxed.pixelError *= m_tree->relaxation();
    return planet::thin(m_tree->leaves(), wanted, relaxed, m_tree->terrain());
}

std::vector<GroundCover> PlanetStream::cover(const PlanetCamera& camera, const glm::dvec3& sun) const
{
    validate(camera);
    if (!(std::abs(glm::length(sun) - 1) < 1e-3))
        throw OptionError("The direction of the sun must have length 1.");
    PlanetCamera relaxed = camera;
    relaxed.cellPixels *= m_tree->relaxation();
    std::vector<GroundCover> seen;
    m_tree->forEachPatch([&](const TerrainPatch& patch, float morph) {
        planet::gatherCover(m_tree->terrain(), patch, morph, relaxed, sun, seen);
    });
    std::ranges::sort(seen, {}, [](const GroundCover& cover) { return glm::dot(cover.fromEye, cover.fromEye); });
    return seen;
}

double PlanetStream::relaxation() const
{
    return m_tree->relaxation();
}

std::size_t PlanetStream::bytes() const
{
    return m_tree->bytes();
}

std::vector<PlacedPatch> uniformPatches(const PlanetSurface& surface, int resolution, const JobControl& job)
{
    const std::vector<planet::StitchedTile> tiles = planet::uniformTiles(surface.options(), resolution);
    const int density = resolution <= 128 ? planet::densestTexture : resolution <= 512 ? 2 : 1;
    std::vector<PlacedPatch> patches(tiles.size());
    const auto buildPatch = [&](std::size_t index) {
        const planet::Terrain& terrain = *terrainOf(surface);
        patches[index].patch = std::make_shared<const TerrainPatch>(planet::finishPatch(
            terrain, planet::draftPatch(terrain, tiles[index].tile, density), planet::Finish::Full));
    };
    parallelForEach(tiles.size(), job, buildPatch, 4);
    return patches;
}

void cullPatches(std::vector<PlacedPatch>& patches, const PlanetSurface& surface, const PlanetCamera& camera)
{
    validate(camera);
    if (!camera.frustum)
        return;
    std::erase_if(patches,
                  [&](const PlacedPatch& placed) { return !planet::sees(camera, *placed.patch, *terrainOf(surface)); });
    std::vector<const TerrainPatch*> inView(patches.size());
    std::ranges::transform(patches, inView.begin(), [](const PlacedPatch& placed) { return placed.patch.get(); });
    const std::vector<bool> hidden = planet::findHidden(inView, camera, *terrainOf(surface), false);
    for (std::size_t index = 0; index < hidden.size(); ++index) {
        if (hidden[index])
            patches[index].patch = nullptr;
    }
    std::erase_if(patches, [](const PlacedPatch& placed) { return !placed.patch; });
}

} // namespace tessera
