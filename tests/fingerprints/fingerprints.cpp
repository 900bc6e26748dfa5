// Prints a hash of every byte of each kind of result that the core makes. Two systems agree if they print the same.
// With an argument, it prints only those of the terrain, which no release may change.

#include "support/block_figure.h"

#include <tessera/planet.h>
#include <tessera/planet_stream.h>
#include <tessera/pose.h>
#include <tessera/sphere.h>
#include <tessera/subdivide.h>

#include <iostream>

using namespace tessera;

namespace {

/// FNV-1a, as std::hash differs between systems.
class Fingerprint {
public:
    void add(const Mesh& mesh)
    {
        addBytes(mesh.positions);
        addBytes(mesh.triangles);
        addBytes(mesh.influences);
        for (const Attribute& attribute : mesh.attributes)
            addBytes(attribute.values);
        for (const MorphTarget& target : mesh.morphTargets) {
            for (const Attribute& deltas : target.deltas)
                addBytes(deltas.values);
        }
    }

    void add(const Model& model)
    {
        for (const Shape& shape : model.shapes) {
            for (const Primitive& primitive : shape.primitives)
                add(primitive.mesh);
        }
    }

    void add(const Buffer<double>& values) { addBytes(values); }

    std::uint64_t hash = 0xcbf29ce484222325;

private:
    template <class T>
    void addBytes(const Buffer<T>& values)
    {
        for (const std::byte byte : std::as_bytes(std::span(values)))
            hash = (hash ^ std::uint8_t(byte)) * 0x100000001b3;
    }
};

void print(const std::string& name, const auto& result)
{
    Fingerprint fingerprint;
    fingerprint.add(result);
    std::cout << std::hex << fingerprint.hash << ' ' << name << '\n';
}

void printSpheres()
{
    for (const SphereMethod method : {SphereMethod::Recursive, SphereMethod::OnePass, SphereMethod::GreatCircle}) {
        for (const SphereMapping mapping : {SphereMapping::None, SphereMapping::Decal, SphereMapping::Equirectangular})
            print("sphere " + std::to_string(int(method)) + " mapped " + std::to_string(int(mapping)),
                  makeSphere({.base = SphereBase::Icosahedron, .method = method, .frequency = 32, .mapping = mapping}));
    }
}

void printSubdivisions()
{
    const Model figure = test::blockFigure();
    for (const Scheme scheme : {Scheme::Linear, Scheme::Curved, Scheme::Loop, Scheme::CatmullClark}) {
        const std::string name = "scheme " + std::to_string(int(scheme));
        print(name + " to a level", subdivide(figure, {.scheme = scheme, .level = 3}));
        print(name + " to a budget", subdivide(figure, {.scheme = scheme, .budget = 4000}));
    }
    print("longest edge", subdivide(figure, {.scheme = Scheme::Curved, .maxEdge = 0.05}));
    const Displacement studs{.map = makeHeightMap(HeightPattern::Studs), .mapping = HeightMapping::Triplanar};
    print("displacement", subdivide(figure, {.level = 3, .displacement = studs}));
}

constexpr PlanetPreset presets[] = {PlanetPreset::Earthlike, PlanetPreset::Moon,   PlanetPreset::Toy,
                                    PlanetPreset::Terran,    PlanetPreset::Desert, PlanetPreset::Tectonic};

/// The heights themselves, so that the way of meshing them is free to change.
void printTerrain()
{
    for (const PlanetPreset preset : presets) {
        for (const std::uint32_t seed : {1U, 2'024'061U}) {
            PlanetOptions options = planetOptions(preset);
            options.seed = seed;
            const PlanetSurface surface(options);
            Buffer<double> millimetres;
            for (int place = 0; place < 1000; ++place) {
                const glm::dvec3 inCube = glm::dvec3(glm::ivec3(place % 10, place / 10 % 10, place / 100)) - 4.4;
                millimetres.push_back(std::round(1000 * surface.radiusAt(glm::normalize(inCube))));
            }
            print("terrain " + std::to_string(int(preset)) + " of seed " + std::to_string(seed), millimetres);
        }
    }
}

void printPlanets()
{
    for (const PlanetPreset preset : presets) {
        const std::string name = "planet " + std::to_string(int(preset));
        print(name + " whole", makePlanet(planetOptions(preset), 32).mesh);
        print(name + " from the ground",
              makePlanet(planetOptions(preset), {.latitude = 28, .longitude = 10, .pixels = 60, .pixelError = 4}).mesh);
    }
}

} // namespace

int main(int argc, char** /*argv*/)
{
    try {
        printTerrain();
        if (argc > 1)
            return 0;
        printSpheres();
        printSubdivisions();
        printPlanets();
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
