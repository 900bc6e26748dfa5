#include "base/file_set.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "planet_files/ground_mesh.h"
#include "planet_files/solids.h"

#include <fmt/format.h>

namespace tessera {
namespace {

using namespace planet;

std::uint64_t trianglesPerBorderEdge(const PlanetMeshOptions& mesh)
{
    return mesh.print && mesh.region ? trianglesBelowAnEdge : 0;
}

PlanetOptions planetFor(const PlanetMeshOptions& mesh, PlanetOptions planet)
{
    if (mesh.print && mesh.region && !mesh.print->levelsSea && planet.elevation.metres.pixels)
        planet.seaLevel = -1;
    return planet;
}

void checkPrint(const PlanetPrint& print, const PlanetMeshOptions& mesh)
{
    const bool isLithophane = print.lithophane != glm::dvec2(0);
    if (!(print.diameter >= 1 && print.diameter <= 1e5 && print.wall >= 0 && print.wall <= 1e5 && print.opening >= 0))
        throw OptionError("A print needs a diameter from 1 to 100,000 mm, and a wall and an opening of 0 or more.");
    if (isLithophane && !(print.lithophane.x > 0 && print.lithophane.y > print.lithophane.x))
        throw OptionError("A lithophane needs two thicknesses above 0, the thinner first.");
    if (isLithophane && print.wall > 0)
        throw OptionError("A lithophane has its own thicknesses, so it takes no wall as well.");
    if (mesh.bake > 0)
        throw OptionError("A print has no use for baked maps.");
    if (mesh.region && (isLithophane || print.opening > 0))
        throw OptionError("A region is printed solid. Only a globe can be a lithophane or have an opening.");
    if (print.opening > 0 && !isHollow(print))
        throw OptionError("Only a hollow globe can have an opening. Give it a wall.");
    if (mesh.region || !isHollow(print))
        return;
    if (!mesh.budgets.empty() || mesh.resolution < 8)
        throw OptionError("A hollow globe takes no budget, but a resolution of 8 or more.");
    const double wall = std::max(print.wall, print.lithophane.y);
    if (wall > 0.4 * print.diameter || print.opening > 0.9 * (print.diameter - 2 * wall))
        throw OptionError("The wall or the opening is too large for that diameter.");
}

void checkDetail(const PlanetMeshOptions& mesh, std::uint64_t maxTriangles)
{
    const int sheets = mesh.region ? mesh.region->tiles.x * mesh.region->tiles.y : 6;
    if (mesh.budgets.empty()) {
        if (mesh.resolution < 1)
            throw OptionError("The resolution must be 1 or more.");
        requireTriangles(planetTriangleEstimate(mesh), maxTriangles, fmt::format("Resolution {}", mesh.resolution));
        return;
    }
    if (std::ranges::adjacent_find(mesh.budgets, std::less_equal()) != mesh.budgets.end())
        throw OptionError("Budgets must differ, with the largest first.");
    if (const std::uint64_t least = (2 + 4 * trianglesPerBorderEdge(mesh)) * sheets; mesh.budgets.back() < least)
        throw OptionError(fmt::format("A budget must be at least {} triangles here.", least));
    requireTriangles(double(mesh.budgets[0]), maxTriangles, "That budget");
}

/// Makes each file's model in turn, and writes it.
class MeshExport {
public:
    MeshExport(const PlanetOptions& options, const PlanetMeshOptions& mesh, const std::filesystem::path& path,
               const WriteOptions& how)
        : m_terrain(planetFor(mesh, options)), m_layout(m_terrain, mesh.region), m_mesh(mesh),
          m_levels(std::max<std::size_t>(mesh.budgets.size(), 1)), m_path(path), m_how(how), m_files(how)
    {
        m_report.levels.resize(m_levels);
        m_report.written.warnings = m_layout.warnings();
        if (mesh.print && !path.empty() && !findFormat(path)->fixesUpAxis)
            m_how.up = UpAxis::Z;
    }

    PlanetMeshReport run(const JobControl& job)
    {
        makeAll(job);
        m_files.commit(job);
        m_report.size = m_bounds.size() * m_how.scale.value_or(1);
        return m_report;
    }

private:
    void makeAll(const JobControl& job)
    {
        if (m_mesh.print && isHollow(*m_mesh.print) && !m_mesh.region) {
            finish(planetModel(hollowGlobe(m_terrain, m_mesh.resolution, *m_mesh.print, subJob(job, 0, 0.6)), m_path),
                   0, 0, subJob(job, 0.6, 1));
            return;
        }
        const double cutting = m_mesh.budgets.empty() ? 0 : 0.4;
        const std::vector<SheetMeshes> levels =
            m_mesh.budgets.empty()
                ? std::vector{uniformSheets(m_layout, m_mesh.resolution)}
                : adaptiveSheets(m_layout, m_mesh.budgets, trianglesPerBorderEdge(m_mesh), subJob(job, 0, cutting));
        for (std::size_t level = 0; level < m_levels; ++level)
            m_report.levels[level].maxError = levels[level].maxError;
        const int steps = m_mesh.print ? int(m_levels) : m_layout.pieces();
        for (int step = 0; step < steps; ++step) {
            const JobControl part = subJob(subJob(job, cutting, 1), double(step) / steps, double(step + 1) / steps);
            if (m_mesh.print)
                printLevel(std::size_t(step), levels[step], part);
            else
                exportPiece(step, levels, part);
        }
    }

    void printLevel(std::size_t level, const SheetMeshes& sheets, const JobControl& job)
    {
        std::vector<Mesh> solids = solidGround(m_layout, sheets, *m_mesh.print, job);
        for (int piece = 0; piece < m_layout.pieces(); ++piece)
            finish(planetModel(std::move(solids[piece]), m_path, "planet" + m_layout.suffixOf(piece)), piece, level,
                   withoutProgress(job));
    }

    void exportPiece(int piece, std::span<const SheetMeshes> levels, const JobControl& job)
    {
        const Atlas atlas(!m_mesh.region, m_mesh.bake);
        const Model materials = m_mesh.bake > 0 ? bakeMaterials(m_layout, piece, atlas, job) : Model();
        for (std::size_t level = 0; level < m_levels; ++level) {
            Model model = materials;
            if (m_mesh.bake > 0)
                addTexturedGround(model, m_layout, piece, levels[level], atlas, withoutProgress(job));
            else
                model =
                    planetModel(paintedGround(m_layout, piece, levels[level], level == 0 ? job : withoutProgress(job)),
                                m_path, "planet" + m_layout.suffixOf(piece));
            finish(std::move(model), piece, level, withoutProgress(job));
        }
    }

    void finish(Model model, int piece, std::size_t level, const JobControl& job)
    {
        for (const Shape& shape : model.shapes) {
            const Mesh& mesh = shape.primitives[0].mesh;
            m_report.levels[level].triangles += mesh.triangles.size();
            m_report.levels[level].vertices += mesh.positions.size();
            if (level == 0) {
                for (const glm::vec3& position : mesh.positions)
                    m_bounds.add(position);
            }
        }
        if (m_path.empty()) {
            if (m_layout.pieces() == 1)
                m_report.models.push_back(std::move(model));
            return;
        }
        const std::filesystem::path ofPiece = withSuffix(m_path, m_layout.suffixOf(piece));
        const WriteReport written =
            addModel(m_files, model, m_levels > 1 ? pathOfLevel(ofPiece, level) : ofPiece, m_how, job);
        WriteReport& all = m_report.written;
        all.files.insert(all.files.end(), written.files.begin(), written.files.end());
        for (const Diagnostic& warning : written.warnings) {
            if (std::ranges::count(all.warnings, warning) == 0)
                all.warnings.push_back(warning);
        }
    }

    const Terrain m_terrain;
    const SheetLayout m_layout;
    const PlanetMeshOptions& m_mesh;
    const std::size_t m_levels;
    const std::filesystem::path m_path;
    WriteOptions m_how;
    FileSet m_files;
    PlanetMeshReport m_report;
    /// Of the first level.
    Box m_bounds;
};

} // namespace

Model planetModel(Mesh mesh, const std::filesystem::path& destination, const std::string& name)
{
    Model model{.shapes = {{name, {Primitive()}}}};
    model.shapes[0].primitives[0].mesh = std::move(mesh);
    if (const FileFormat* format = findFormat(destination); !format || format->name == "glTF") {
        model.materials.push_back({.name = "ground", .roughness = 1});
        model.shapes[0].primitives[0].material = 0;
    }
    return model;
}

double planetTriangleEstimate(const PlanetMeshOptions& mesh)
{
    if (!mesh.budgets.empty())
        return double(mesh.budgets[0]);
    const double squares = double(mesh.resolution) * mesh.resolution;
    if (mesh.region)
        return 2 * squares * mesh.region->tiles.x * mesh.region->tiles.y;
    // Each side of a hollow globe's wall has 32 / π as many as there are squares.
    return squares * (mesh.print && isHollow(*mesh.print) ? 20 : 12);
}

void validate(const PlanetMeshOptions& mesh, const PlanetOptions& planet)
{
    checkPlanetOptions(planet);
    if (mesh.region)
        checkRegion(*mesh.region, planet);
    checkDetail(mesh, planet.maxTriangles);
    if (mesh.bake != 0 && mesh.bake < 16)
        throw OptionError("Baked maps must have at least 16 texels a side.");
    if (mesh.bake > (mesh.region ? 8192 : 4096))
        throw LimitError("Those maps pass the limit of 4,096 texels along a globe's face, or 8,192 along a tile.");
    if (mesh.print)
        checkPrint(*mesh.print, mesh);
}

PlanetMeshReport exportPlanetMesh(const PlanetOptions& planet, const PlanetMeshOptions& mesh,
                                  const std::filesystem::path& path, const WriteOptions& options, const JobControl& job)
{
    validate(mesh, planet);
    if (!path.empty())
        requireFormat(path, FileAccess::Write);
    return MeshExport(planet, mesh, path, options).run(job);
}

} // namespace tessera
