// Prints a hash of every byte of each kind of result that the core makes. Two systems agree if they print the same.

#include "support/block_figure.h"

#include <tessera/planet.h>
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

void printPlanets()
{
    for (const PlanetPreset preset :
         {PlanetPreset::Earthlike, PlanetPreset::Moon, PlanetPreset::Toy, PlanetPreset::Terran, PlanetPreset::Desert}) {
        const std::string name = "planet " + std::to_string(int(preset));
        print(name + " whole", makePlanet(planetOptions(preset), 32).mesh);
        print(name + " from the ground",
              makePlanet(planetOptions(preset), {.latitude = 28, .longitude = 10, .pixels = 60, .pixelError = 4}).mesh);
    }
}

} // namespace

int main()
{
    try {
        printSpheres();
        printSubdivisions();
        printPlanets();
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
