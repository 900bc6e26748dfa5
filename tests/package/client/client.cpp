// Usage: client FOLDER. Reads hero.glb there, and writes fine.glb, statue.glb and renamed.glb beside it.

#include <tessera/pipeline.h>
#include <tessera/planet_stream.h>
#include <tessera/pose.h>

#include <future>
#include <iostream>

namespace {

void refinePoseAndRename(const std::filesystem::path& folder)
{
    tessera::Model hero = tessera::readModel(folder / "hero.glb").model;
    const tessera::RefineResult fine = tessera::refine(hero, {.subdivision = {.scheme = tessera::Scheme::Curved},
                                                              .occlusion = tessera::OcclusionOptions(),
                                                              .destination = folder / "fine.glb"});
    tessera::writeModel(fine.model, folder / "fine.glb");
    tessera::writeModel(tessera::posed(fine.model, tessera::poseAt(fine.model, 0, 0.5)), folder / "statue.glb");

    hero.materials.at(0).name = "renamed";
    tessera::writeModel(hero, folder / "renamed.glb");
}

/// Prints the deepest level from far above and from the ground.
void flyDown()
{
    const tessera::PlanetSurface planet(tessera::planetOptions(tessera::PlanetPreset::Toy));
    tessera::PlanetStream stream(planet);
    std::vector<std::future<void>> builds;
    const auto post = [&](std::function<void()> task) {
        builds.push_back(std::async(std::launch::async, std::move(task)));
    };

    constexpr int frames = 80;
    for (int frame = 0; frame <= frames; ++frame) {
        const double altitude = 2 * std::pow(10'000, 1 - double(frame) / frames);
        stream.update(planet.cameraAt({.latitude = 20, .longitude = 0.1 * frame, .altitude = altitude, .pixels = 200}),
                      0.5F, post);
        builds.clear(); // waits for them, where a game would draw
        int deepest = 0;
        for (const tessera::PlacedPatch& placed : stream.patches())
            deepest = std::max(deepest, placed.patch->tile.level());
        if (frame % frames == 0)
            std::cout << deepest << '\n';
    }
}

} // namespace

int main(int argc, char** argv)
{
    try {
        refinePoseAndRename(argc > 1 ? argv[1] : ".");
        flyDown();
        return 0;
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
