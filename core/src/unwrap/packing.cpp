// Charts are drawn on a grid with their gutters, and each takes the lowest place that it fits, largest first. That is
// done at several scales, to find the largest at which all do.

#include "unwrap/packing.h"

#include "base/parallel.h"
#include "base/text.h"
#include "mesh/grouping.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <map>
#include <numeric>
#include <optional>

namespace tessera::inline unwrapping {
namespace {

/// The cells that a chart takes.
struct Footprint {
    struct Run {
        int row;
        int start;
        int length;
    };
    glm::ivec2 size{0};
    /// The longest first, as those are the likeliest not to fit.
    std::vector<Run> runs;
    double meanRow = 0;
    /// From the chart's plane to cells.
    glm::dmat3x2 transform{0};
};

/// Marks the cells of a row that a side comes within `margin` of, along both axes.
void markAround(const Side& side, double margin, int row, std::span<std::uint8_t> cells)
{
    const glm::dvec2 along = side.end - side.start;
    const auto columnAt = [&](double y, double ifLevel) {
        return side.start.x + along.x * (along.y == 0 ? ifLevel : std::clamp((y - side.start.y) / along.y, 0.0, 1.0));
    };
    const double first = columnAt(row - margin, 0);
    const double last = columnAt(row + 1 + margin, 1);
    std::fill(cells.begin() + std::max(0, int(std::min(first, last) - margin)),
              cells.begin() + std::min(int(cells.size()), int(std::max(first, last) + margin) + 1), 1);
}

/// It has no runs if it is larger than the grid.
Footprint drawChart(const Outline& outline, const glm::dvec2& axis, double scale, double margin, int grid)
{
    const TurnedBox box = boxAround(outline, axis);
    Footprint print{.size = glm::min(box.size() * scale + 2 * margin + 1.0, double(grid + 1)),
                    .transform = {glm::dvec2(axis.x, -axis.y) * scale, glm::dvec2(axis.y, axis.x) * scale,
                                  margin - box.low * scale}};
    if (std::max(print.size.x, print.size.y) > grid)
        return print;
    // A row is inside after each odd crossing of its middle.
    const auto width = std::size_t(print.size.x);
    std::vector<std::uint8_t> isNear(width * print.size.y);
    std::vector<std::uint8_t> crosses(isNear.size());
    for (const Side& own : outline) {
        const Side side{print.transform * glm::dvec3(own.start, 1), print.transform * glm::dvec3(own.end, 1)};
        const auto [low, high] = std::minmax(side.start.y, side.end.y);
        for (int row = std::max(0, int(low - margin)); row <= std::min(print.size.y - 1, int(high + margin)); ++row) {
            markAround(side, margin, row, std::span(isNear).subspan(row * width, width));
            if (const double middle = row + 0.5; low <= middle && middle < high)
                crosses[row * width + std::size_t(glm::mix(side.start.x, side.end.x,
                                                           (middle - side.start.y) / (side.end.y - side.start.y)))] ^=
                    1;
        }
    }
    double cells = 0;
    for (int row = 0; row < print.size.y; ++row) {
        std::uint8_t isInside = 0;
        for (int column = 0, start = 0; column <= print.size.x; ++column) {
            const std::size_t cell = row * width + column;
            if (column < print.size.x && ((isInside ^= crosses[cell]) | isNear[cell]) != 0)
                continue;
            if (column > start)
                print.runs.push_back({row, start, column - start});
            cells += column - start;
            print.meanRow += double(row) * (column - start);
            start = column + 1;
        }
    }
    print.meanRow /= cells;
    std::ranges::stable_sort(print.runs, std::greater(), &Footprint::Run::length);
    return print;
}

class Grid {
public:
    explicit Grid(int side) : m_side(side), m_room(std::size_t(side) * side), m_widest(side, side)
    {
        for (std::size_t cell = 0; cell < m_room.size(); ++cell)
            m_room[cell] = std::int16_t(side - int(cell % side));
    }

    /// The lowest between two rows.
    [[nodiscard]] std::optional<glm::ivec2> findPlace(const Footprint& print, int fromRow, int toRow) const
    {
        for (int y = fromRow; y <= std::min(toRow, m_side - print.size.y) && !print.runs.empty(); ++y) {
            if (m_widest[y + print.runs[0].row] < print.runs[0].length)
                continue;
            // The run that last stood in the way is likely to again.
            std::size_t next = 0;
            for (int x = 0; x + print.size.x <= m_side;) {
                int skip = 0;
                for (std::size_t tried = 0; tried < print.runs.size() && skip == 0; ++tried) {
                    const auto& [row, start, length] = print.runs[next];
                    const std::int16_t* room = &m_room[std::size_t(y + row) * m_side + x + start];
                    skip = *room >= length ? 0 : *room < 0 ? -*room : *room - room[*room];
                    next = skip > 0 ? next : next + 1 < print.runs.size() ? next + 1 : 0;
                }
                if (skip == 0)
                    return glm::ivec2(x, y);
                x += skip;
            }
        }
        return std::nullopt;
    }

    void take(const Footprint& print, const glm::ivec2& place)
    {
        for (const auto& [row, start, length] : print.runs) {
            const std::span room = std::span(m_room).subspan(std::size_t(place.y + row) * m_side, m_side);
            std::fill_n(&room[place.x + start], length, -1);
            int ahead = place.x + start + length < m_side ? room[place.x + start + length] : 0;
            for (int x = place.x + start + length; x-- > 0;) {
                ahead = room[x] < 0 ? std::min(ahead, 0) - 1 : std::max(ahead, 0) + 1;
                if (x < place.x + start && room[x] == ahead)
                    break;
                room[x] = std::int16_t(ahead);
            }
            int& widest = m_widest[place.y + row] = 0;
            for (int x = 0; x < m_side; x += std::abs(room[x]))
                widest = std::max<int>(widest, room[x]);
        }
    }

private:
    int m_side;
    /// For each cell: how many are free from it on in its row, or if it is taken, minus how many are taken.
    std::vector<std::int16_t> m_room;
    /// For each row, the most of that.
    std::vector<int> m_widest;
};

struct Piece {
    std::size_t chart;
    double weight;
    std::vector<glm::dvec2> axes;
};

/// In the order to pack them, with the turns to try.
std::vector<Piece> orderCharts(std::span<const Outline> outlines)
{
    constexpr std::size_t mostTurnedFreely = 100;
    std::vector<Piece> pieces;
    std::vector<bool> isStraight;
    for (const Outline& outline : outlines) {
        const TurnedBox box = tightestBoxAround(outline);
        const glm::dvec2 size = box.size();
        const glm::dvec2 across(-box.axis.y, box.axis.x);
        pieces.push_back({pieces.size(),
                          areaOf(outline) + size.x * size.y + 0.2 * glm::dot(size, size),
                          {box.axis, across, -box.axis, -across}});
        isStraight.push_back(areaOf(outline) > 0.85 * size.x * size.y || size.x > 8 * size.y || size.y > 8 * size.x);
    }
    std::ranges::stable_sort(pieces, std::greater(), &Piece::weight);
    for (Piece& piece : std::span(pieces).first(std::min(pieces.size(), mostTurnedFreely))) {
        // Straight edges are sharpest along the texels.
        for (int turn = 0; turn < 20 && !isStraight[piece.chart]; ++turn) {
            constexpr std::array<glm::dvec2, 5> between = {{{15, 4}, {7, 4}, {1, 1}, {4, 7}, {4, 15}}};
            piece.axes.push_back(inFrameOf(piece.axes[turn % 4], glm::normalize(between[turn / 4])));
        }
    }
    return pieces;
}

/// Nearly the same order, and another for each seed.
std::vector<Piece> shuffledALittle(std::vector<Piece> pieces, std::uint64_t seed)
{
    for (Piece& piece : pieces)
        piece.weight *= 1 + double(mixHash(mixHash(seed, piece.chart), 1) % 1024) / 1024;
    std::ranges::stable_sort(pieces, std::greater(), &Piece::weight);
    return pieces;
}

using Layout = std::vector<glm::dmat3x2>;

std::optional<Layout> packAt(std::span<const Outline> outlines, std::span<const Piece> pieces, int side, double margin,
                             double scale, const JobControl& job)
{
    constexpr std::size_t mostSearchedWhole = 500;
    Grid grid(side);
    Layout layout(outlines.size());
    // Among many small charts, the search for one goes on from where the last of its size went.
    std::map<std::pair<int, int>, int> lastRows;
    for (const Piece& piece : pieces) {
        checkpoint(job, 0);
        std::optional<std::pair<Footprint, glm::ivec2>> best;
        for (const glm::dvec2& axis : piece.axes) {
            Footprint print = drawChart(outlines[piece.chart], axis, scale * side, margin * side, side);
            const int fromRow =
                std::size_t(&piece - pieces.data()) < mostSearchedWhole ? 0 : lastRows[{print.size.x, print.size.y}];
            const int toRow = best ? int(std::ceil(best->second.y + best->first.meanRow - print.meanRow)) - 1 : side;
            if (const std::optional<glm::ivec2> place = grid.findPlace(print, fromRow, toRow))
                best.emplace(std::move(print), *place);
        }
        if (!best)
            return std::nullopt;
        auto& [print, place] = *best;
        grid.take(print, place);
        lastRows[{print.size.x, print.size.y}] = place.y;
        print.transform[2] += place;
        layout[piece.chart] = print.transform / double(side);
    }
    return layout;
}

/// pack(share, seed) tries to fill that share of the atlas, in the usual order if the seed is 0. None above `most`
/// fits.
std::optional<Layout> findFullest(const std::function<std::optional<Layout>(double, std::uint64_t)>& pack, double most,
                                  int shuffles, const JobControl& job)
{
    std::optional<Layout> best;
    double bestShare = 0;
    // Tries two at once, and returns the least that is above any that fitted.
    const auto tryBetween = [&](double low, double high, std::uint64_t seed) {
        const std::array shares = {glm::mix(low, high, 1.0 / 3), glm::mix(low, high, 2.0 / 3)};
        std::array<std::optional<Layout>, 2> layouts;
        parallelForEach(
            2, withoutProgress(job), [&](std::size_t k) { layouts[k] = pack(shares[k], seed * (k + 1)); }, 1);
        if (const std::size_t k = layouts[1] ? 1 : 0; layouts[k]) {
            bestShare = shares[k];
            best = std::move(layouts[k]);
        }
        return layouts[1] ? high : shares[layouts[0] ? 1 : 0];
    };
    double tooMuch = most;
    while (!best && tooMuch > 1e-3 * most)
        tooMuch = tryBetween(0.4 * tooMuch, tooMuch, 0);
    for (int round = 0; best && round < 2; ++round)
        tooMuch = tryBetween(bestShare, tooMuch, 0);
    // With few charts, much depends on their order. A little short of a good share, more are tried.
    for (int round = 0;
         best && bestShare < 0.96 * most && round < (bestShare > 0.59 && bestShare < 0.655 ? 4 : 1) * shuffles;
         ++round) {
        checkpoint(job, std::min(1.0, (3.0 + round) / (3 + shuffles)));
        tryBetween(bestShare, 1.04 * bestShare, 2 * std::uint64_t(round) + 1);
    }
    return best;
}

} // namespace

std::vector<glm::dmat3x2> packCharts(std::span<const Outline> outlines, int size, const JobControl& job)
{
    double area = 1e-300;
    double perimeter = 0;
    double longest = 1e-150;
    for (const Outline& outline : outlines) {
        area += areaOf(outline);
        const glm::dvec2 extent = tightestBoxAround(outline).size();
        longest = std::max({longest, extent.x, extent.y});
        for (const auto& [start, end] : outline)
            perimeter += glm::distance(start, end);
    }
    // Half of the least gap, as a share of the side. It is narrower where gutters would take much of the atlas.
    const double margin = std::max(1.0 / size, std::min(1.0 / 900, 0.1 * std::sqrt(area) / perimeter));
    const int side = std::min(margin < 1.0 / 1500                            ? 2048
                              : margin < 1.0 / 1000 || outlines.size() > 150 ? 1024
                                                                             : 512,
                              std::max(size, 512));
    const std::vector<Piece> pieces = orderCharts(outlines);

    const auto pack = [&](double share, std::uint64_t seed) {
        return packAt(outlines, seed == 0 ? pieces : shuffledALittle(pieces, seed), side, margin,
                      std::sqrt(share / area), withoutProgress(job));
    };
    const std::optional<Layout> layout =
        findFullest(pack, std::min(1.0, area / longest / longest), outlines.size() <= 200 ? 5 : 1, job);
    if (!layout)
        throw OptionError(
            fmt::format("The model's {} charts do not fit an image of {} pixels a side. Choose a larger one.",
                        groupDigits(double(outlines.size())), size));
    return *layout;
}

} // namespace tessera::inline unwrapping
