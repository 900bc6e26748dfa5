#include <tessera/sphere.h>

#include "base/attribute_view.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "sphere/construction.h"
#include "sphere/half_edge_mesh.h"
#include "sphere/mapping.h"
#include "sphere/polyhedron.h"

#include <tessera/error.h>
#include <tessera/sphere_parts.h>

#include <algorithm>
#include <bit>

namespace tessera {
namespace {

bool needsPowerOfTwo(const SphereOptions& options)
{
    return options.method == SphereMethod::Recursive && options.base != SphereBase::Uv;
}

double triangleCount(const SphereOptions& options)
{
    return countTriangles(options) + (splitsPoles(options) ? 4 : 0);
}

void require(bool condition, const std::string& message)
{
    if (!condition)
        throw OptionError(message);
}

double countAt(const SphereOptions& options, double frequency)
{
    const double skew = options.skew;
    const double count =
        sphereTriangleCount(options.base, frequency) + sphereTriangleCount(options.base, 1) * (frequency + skew) * skew;
    // Its polygons have a corner for each of those triangles' corners, and there is one for each vertex.
    return options.dual ? 3 * count - 2 * (count / 2 + 2) : count;
}

Mesh makeWholeSphere(const SphereOptions& options, const JobControl& job)
{
    const auto construction = makeConstruction(options, subJob(job, 0, 0.2));
    const double scale = options.fit == SphereFit::Balanced ? construction->measure(withoutProgress(job)).scale(options)
                                                            : options.radius;
    Mesh mesh;
    mesh.positions.reserve(construction->vertexCount() + spareVertices(options));
    mesh.positions.resize(construction->vertexCount());
    const auto normals = addAttribute<glm::vec3>(mesh, attribute::normal, spareVertices(options));
    construction->writeVertices(scale, mesh.positions, normals, subJob(job, 0.2, 0.6));
    mesh.triangles.reserve(std::size_t(triangleCount(options)));
    mesh.triangles.resize(std::size_t(countTriangles(options)));
    construction->writeTriangles(mesh.triangles, subJob(job, 0.6, 1));
    return mesh;
}

SphereQuality measureTriangles(const SphereOptions& options, const JobControl& job)
{
    return makeConstruction(options, subJob(job, 0, 0.5))->measure(subJob(job, 0.5, 1)).quality(options);
}

/// `parts` are those of the whole dual.
SphereQuality withCells(SphereQuality quality, const SphereParts& parts)
{
    quality.smallestArea = std::ranges::min_element(parts.cells, {}, &Cell::area)->area;
    quality.areaRatio = std::ranges::max_element(parts.cells, {}, &Cell::area)->area / quality.smallestArea;
    quality.edgeRatio = parts.struts.back().chordFactor / parts.struts.front().chordFactor;
    return quality;
}

Mesh mapped(Mesh mesh, const SphereOptions& options, const JobControl& job)
{
    if (options.mapping == SphereMapping::Decal)
        mapDecal(mesh, options, job);
    else if (options.mapping == SphereMapping::Equirectangular)
        mapEquirectangular(mesh, options, job);
    return mesh;
}

} // namespace

double countTriangles(const SphereOptions& options)
{
    return countAt(options, options.frequency);
}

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
    const bool isEquilateral = options.base != SphereBase::Cube && options.base != SphereBase::Uv;
    require(options.skew >= 0, "The skew must be 0 or more.");
    require(isEquilateral || (options.skew == 0 && !options.dual),
            "A skew or a dual needs the base icosahedron, octahedron or tetrahedron.");
    require(options.skew == 0 || options.method != SphereMethod::Recursive,
            "The recursive method has no skew. Use the method one-pass or great-circle.");
    require(options.dome > 0 && options.dome <= 1, "A dome's share of the height must be above 0 and at most 1.");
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

std::unique_ptr<Construction> spheres::makeConstruction(const SphereOptions& options, const JobControl& job)
{
    validate(options);
    return options.skew > 0 ? makeSkewedSphere(options, job) : makeNestedConstruction(options, job);
}

std::unique_ptr<NestedConstruction> spheres::makeNestedConstruction(const SphereOptions& options, const JobControl& job)
{
    return options.base == SphereBase::Uv ? makeLatLongSphere(options.frequency) : makeGeodesicSphere(options, job);
}

Mesh makeSphere(const SphereOptions& options, const JobControl& job)
{
    const double shapeShare = options.mapping == SphereMapping::None ? 1 : 0.3;
    const JobControl shape = subJob(job, 0, shapeShare);
    Mesh mesh = options.dual || options.dome < 1 ? meshOf(makeSphereFaces(options, shape), options.radius, options.dual)
                                                 : makeWholeSphere(options, shape);
    return mapped(std::move(mesh), options, subJob(job, shapeShare, 1));
}

SphereQuality measureSphere(const SphereOptions& options, const JobControl& job)
{
    const SphereQuality quality = measureTriangles(options, subJob(job, 0, options.dual ? 0.1 : 1));
    SphereOptions whole = options;
    whole.dome = 1;
    return options.dual ? withCells(quality, listSphereParts(whole, subJob(job, 0.1, 1))) : quality;
}

SphereWithParts makeSphereWithParts(const SphereOptions& options, const JobControl& job)
{
    const HalfEdgeMesh faces(makeSphereFaces(options, subJob(job, 0, 0.4)), subJob(job, 0.4, 0.5));
    SphereWithParts sphere{.parts = partsOf(faces, options, subJob(job, 0.5, 0.6))};
    sphere.quality = options.dual && options.dome == 1
                         ? withCells(measureTriangles(options, subJob(job, 0.6, 0.7)), sphere.parts)
                         : measureSphere(options, subJob(job, 0.6, 0.7));
    sphere.mesh = options.dual || options.dome < 1
                      ? mapped(meshOf(faces, options.radius, options.dual), options, subJob(job, 0.7, 1))
                      : makeSphere(options, subJob(job, 0.7, 1));
    return sphere;
}

int sphereFrequencyFor(double maxError, const SphereOptions& options, const JobControl& job)
{
    require(maxError > 0, "The largest error must be above 0.");
    const auto errorAt = [&](int frequency) {
        SphereOptions trial = options;
        trial.frequency = frequency;
        trial.maxTriangles = options.skew > 0 ? options.maxTriangles : UINT64_MAX;
        trial.dual = false; // it has the error of its triangles
        return measureSphere(trial, withoutProgress(job)).maxError;
    };
    const auto allowed = [&](double frequency) {
        requireTriangles(countAt(options, frequency), options.maxTriangles, "So small an error");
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
    // A skew puts the estimate off by up to half itself.
    while (options.skew > 0 && errorAt(frequency - 1) <= maxError)
        --frequency;
    return frequency;
}

} // namespace tessera
