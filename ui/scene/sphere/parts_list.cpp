#include "scene/sphere/parts_list.h"

#include "base/file_set.h"
#include "base/parallel.h"

#include <fmt/format.h>

namespace tessera::ui {
namespace {

void writeStruts(AtomicFile& file, const std::vector<StrutType>& struts, double radius)
{
    file.write("type,chord_factor,length,count\n");
    for (std::size_t type = 0; type < struts.size(); ++type) {
        const double factor = struts[type].chordFactor;
        file.write(fmt::format("{},{:.6f},{:.6g},{}\n", strutName(type), factor, factor * radius, struts[type].count));
    }
}

void writeCells(AtomicFile& file, const std::vector<Cell>& cells, double radius, UpAxis up, const JobControl& job)
{
    file.write("cell,sides,x,y,z,area,neighbours\n");
    for (std::size_t number = 0; number < cells.size(); ++number) {
        if (number % 4096 == 0)
            checkpoint(job, double(number) / double(cells.size()));
        const Cell& cell = cells[number];
        const glm::dvec3 turned =
            up == UpAxis::Z ? glm::dvec3(cell.centre.x, -cell.centre.z, cell.centre.y) : cell.centre;
        // Beyond these digits there is only rounding. Adding 0 turns −0 into 0.
        const glm::dvec3 centre = glm::round(turned / radius * 1e6) / 1e6 * radius + 0.0;
        std::string row = fmt::format("{},{},{:.7g},{:.7g},{:.7g},{:.6g},", number, cell.sides, centre.x, centre.y,
                                      centre.z, cell.area);
        for (const std::uint32_t neighbour : cell.neighbours)
            row += fmt::format("{}{}", row.back() == ',' ? "" : " ", neighbour);
        file.write(row + '\n');
    }
}

} // namespace

std::string strutName(std::size_t type)
{
    constexpr std::size_t letters = 26;
    return (type < letters ? "" : strutName(type / letters - 1)) + char('A' + type % letters);
}

std::string describeBase(const DomeBase& base, double radius)
{
    return base.unevenness == 0 ? "flat" : fmt::format("uneven by {:.3g}", base.unevenness * 2 * radius);
}

void writePartsList(const SphereParts& parts, double radius, const std::filesystem::path& path,
                    const WriteOptions& options, const JobControl& job)
{
    FileSet files(options);
    AtomicFile& file = files.addNamed(path);
    if (parts.cells.empty())
        writeStruts(file, parts.struts, radius);
    else
        writeCells(file, parts.cells, radius, options.up.value_or(UpAxis::Y), job);
    files.commit(job);
}

} // namespace tessera::ui
