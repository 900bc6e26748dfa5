#include <tessera/sphere.h>

#include "base/attribute_view.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "sphere/construction.h"
#include "sphere/mapping.h"
#include "sphere/polyhedron.h"

#include <tessera/error.h>

#include <bit>

namespace tessera {
namespace {

bool needsPowerOfTwo(const SphereOptions& options)
{
    return options.method == SphereMethod::Recursive && options.base != SphereBase::Uv;
}

double triangleCount(const SphereOptions& options)
{
    return sphereTriangleCount(options.base, options.frequency) + (splitsPoles(options) ? 4 : 0);
}

void require(bool condition, const std::string& message)
{
    if (!condition)
        throw OptionError(message);
}

} // namespace

double sphereTriangleCount(SphereBase base, double frequency)
{
    if (base == SphereBase::Uv)
        return 8 * frequency * (2 * frequency - 1);
    return double(polyhedron(base).faces.size()) * frequency * frequency;
}

void validate(const SphereOptions& options)
{
    const std::string frequency = "Frequency " + std::to_string(options.frequency);
    require(options.frequency >= 1, frequency + " is below 1.");
    require(!needsPowerOfTwo(options) || std::has_single_bit(unsigned(options.frequency)),
            frequency + " is not a power of two, which the recursive method needs. Use the method one-pass or "
                        "great-circle.");
    require(options.radius >= 1e-15 && options.radius <= 1e15, "The radius must be between 1e-15 and 1e15.");
    if (options.mapping == SphereMapping::Decal) {
        const Decal& decal = options.decal;
        require(std::abs(decal.latitude) <= 90 && std::isfinite(decal.longitude),
                "The decal's latitude must be between -90 and 90, and its longitude finite.");
        require(decal.angle > 0 && decal.angle <= 360, "The decal's angle must be above 0 and at most 360.");
        require(decal.aspect > 0 && std::isfinite(decal.aspect), "The decal's aspect must be above 0.");
    }
    requireTriangles(triangleCount(options), options.maxTriangles, frequency);
}

std::unique_ptr<Construction> makeConstruction(const SphereOptions& options, const JobControl& job)
{
    validate(options);
    return options.base == SphereBase::Uv ? makeLatLongSphere(options.frequency) : makeGeodesicSphere(options, job);
}

Mesh makeSphere(const SphereOptions& options, const JobControl& job)
{
    const double shapeShare = options.mapping == SphereMapping::None ? 1 : 0.3;
    const JobControl shape = subJob(job, 0, shapeShare);
    Mesh mesh;
    {
        const auto construction = makeConstruction(options, subJob(shape, 0, 0.2));
        const double scale = options.fit == SphereFit::Balanced
                                 ? construction->measure(withoutProgress(job)).scale(options)
                                 : options.radius;
        mesh.positions.reserve(construction->vertexCount() + spareVertices(options));
        mesh.positions.resize(construction->vertexCount());
        const auto normals = addAttribute<glm::vec3>(mesh, attribute::normal, spareVertices(options));
        construction->writeVertices(scale, mesh.positions, normals, subJob(shape, 0.2, 0.6));
        mesh.triangles.reserve(std::size_t(triangleCount(options)));
        mesh.triangles.resize(std::size_t(sphereTriangleCount(options.base, options.frequency)));
        construction->writeTriangles(mesh.triangles, subJob(shape, 0.6, 1));
    }
    if (options.mapping == SphereMapping::Decal)
        mapDecal(mesh, options, subJob(job, shapeShare, 1));
    else if (options.mapping == SphereMapping::Equirectangular)
        mapEquirectangular(mesh, options, subJob(job, shapeShare, 1));
    return mesh;
}

SphereQuality measureSphere(const SphereOptions& options, const JobControl& job)
{
    return makeConstruction(options, subJob(job, 0, 0.5))->measure(subJob(job, 0.5, 1)).quality(options);
}

int sphereFrequencyFor(double maxError, const SphereOptions& options, const JobControl& job)
{
    require(maxError > 0, "The largest error must be above 0.");
    const auto errorAt = [&](int frequency) {
        SphereOptions trial = options;
        trial.frequency = frequency;
        trial.maxTriangles = UINT64_MAX;
        return measureSphere(trial, withoutProgress(job)).maxError;
    };
    const auto allowed = [&](double frequency) {
        requireTriangles(sphereTriangleCount(options.base, frequency), options.maxTriangles, "So small an error");
        return int(frequency);
    };
    const bool doubling = needsPowerOfTwo(options);

    // At low frequencies the error does not fall steadily, so each is tried.
    constexpr int steadyFrom = 64;
    for (int frequency = 1; frequency <= steadyFrom; frequency += doubling ? frequency : 1) {
        if (errorAt(frequency) <= maxError)
            return allowed(frequency);
    }

    // Beyond that it falls as 1 / n², nearly enough to refuse at once and to start next to the answer.
    const auto predicted = [&](int from) { return from * std::sqrt(errorAt(from) / maxError); };
    const auto roundUp = [&](double frequency) {
        return doubling ? std::exp2(std::ceil(std::log2(frequency))) : std::ceil(frequency);
    };
    const double estimate = std::max(steadyFrom + 1.0, predicted(256) * 0.999);
    int frequency = allowed(roundUp(estimate));
    if (!doubling)
        frequency = allowed(std::max(steadyFrom + 1.0, std::floor(predicted(frequency)) - 1));
    while (errorAt(frequency) > maxError)
        frequency = allowed(roundUp(frequency + 1));
    return frequency;
}

} // namespace tessera
