#include "bench/contest.h"
#include "planet/patches/assembly.h"

#include <glm/gtc/noise.hpp>

#include <numeric>

namespace tessera::bench {
namespace {

using namespace planet;

void glmNoise(const Octave& octave, Precision, const PointBlock& points, NoiseBlock& values)
{
    for (std::size_t at = 0; at < blockSize; ++at)
        values[at] = glm::simplex(
            glm::vec3(octave.toCubes * glm::dvec3(points.x[at], points.y[at], points.z[at]) + octave.offset));
}

/// Of a million samples.
double rootMeanSquare(NoiseKernel kernel, Precision precision)
{
    const Octave octave(50, 1);
    PointBlock points{};
    NoiseBlock values;
    NoiseBlock squares{};
    for (int block = 0; block < 8192; ++block) {
        for (std::size_t at = 0; at < blockSize; ++at) {
            points.x[at] = double(int(at)) / blockSize;
            points.y[at] = block / 8192.0;
        }
        kernel(octave, precision, points, values);
        for (std::size_t at = 0; at < blockSize; ++at)
            squares[at] += values[at] * values[at];
    }
    return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0) / 8192 / blockSize);
}

} // namespace

// The two hash differently, so their values agree in their spread and not one by one.
void enterTerrain()
{
    for (const auto& [name, precision] : {std::pair("noise, one thread", Precision::Float),
                                          std::pair("noise in doubles, one thread", Precision::Double)}) {
        enter({name, "glm::simplex in floats", precision == Precision::Float ? 10.0 : 0,
               keeping([own = precision] { return rootMeanSquare(simplexNoise, own); }),
               keeping([] { return rootMeanSquare(glmNoise, Precision::Float); }),
               comparing<double>([](double a, double b) { return std::abs(a / b - 1) < 0.25; })});
    }
    enter({"uniform 512 planet", "the same with glm::simplex, one thread", job().threads == 1 ? 0 : 15.0,
           keeping([] { return makePlanet({}, 512, job()); }), keeping([] {
               PlanetMesh planet;
               assemble(Terrain({}, glmNoise), uniformTiles({}, 512), planet, {.threads = 1});
               return planet;
           }),
           comparing<PlanetMesh>(
               [](const PlanetMesh& a, const PlanetMesh& b) { return a.mesh.triangles == b.mesh.triangles; }),
           2});
}

} // namespace tessera::bench
