#include "scene/mesh/surface_places.h"

#include <fmt/format.h>

#include <utility>

namespace tessera::ui {
namespace {

/// Of the first three numbers.
glm::dvec3 toWorld(const LoadedModel& input, const std::vector<double>& numbers)
{
    return upInFile(input.model) == UpAxis::Z ? glm::dvec3(numbers[0], numbers[2], -numbers[1])
                                              : glm::dvec3(numbers[0], numbers[1], numbers[2]);
}

/// Empty for the default.
std::vector<double> numbersAt(const Patterns& items, std::size_t index, double hundredPercent = 0)
{
    return index < items.size() ? numbersIn(items[index], hundredPercent) : std::vector<double>();
}

} // namespace

Selection SurfacePlaces::selectionOn(const LoadedModel& input) const
{
    Selection selection{.isInverted = isInverted};
    for (const std::string& item : picks)
        selection.picks.push_back(toWorld(input, numbersIn(item)));
    for (const std::string& item : skips)
        selection.skips.push_back(toWorld(input, numbersIn(item)));
    for (const std::string& item : facing) {
        const std::vector<double> numbers = numbersIn(item);
        selection.facing.push_back({toWorld(input, numbers), numbers[3]});
    }
    for (const std::string& item : dabs) {
        const std::vector<double> numbers = numbersIn(item);
        selection.dabs.push_back({toWorld(input, numbers), std::abs(numbers[3]), numbers[3] < 0});
    }
    return selection;
}

std::vector<Stamp> SurfacePlaces::stampsOn(const LoadedModel& input) const
{
    std::vector<Stamp> placed;
    for (std::size_t index = 0; index < stamps.size(); ++index) {
        if (!stamps[index]->relief.pixels)
            continue;
        Stamp& stamp = placed.emplace_back(Stamp{stamps[index]->relief});
        if (const std::vector<double> place = numbersAt(stampPlaces, index); !place.empty())
            stamp.at = toWorld(input, place);
        if (const std::vector<double> size = numbersAt(stampSizes, index, input.longestSide); !size.empty())
            stamp.size = size[0];
        if (const std::vector<double> angle = numbersAt(stampAngles, index); !angle.empty())
            stamp.degrees = angle[0];
    }
    return placed;
}

void SurfacePlaces::followStamps()
{
    const Images before = std::exchange(m_followedStamps, stamps);
    for (Patterns* items : {&stampPlaces, &stampSizes, &stampAngles}) {
        const Patterns old = std::exchange(*items, {});
        for (std::size_t index = 0; index < stamps.size(); ++index) {
            if (const auto from = std::size_t(std::ranges::find(before, stamps[index]) - before.begin());
                from < std::min(before.size(), old.size()))
                *items = withItem(*items, index, old[from]);
        }
    }
}

void SurfacePlaces::forgetModel()
{
    picks = skips = facing = dabs = stampPlaces = stampSizes = Patterns();
    isInverted = false;
}

std::string formatRounded(double number, double step)
{
    const double unit = std::pow(10, std::clamp(-std::floor(std::log10(step)), 0.0, 22.0));
    return fmt::format("{}", std::round(number * unit) / unit + 0.0);
}

std::string formatPlace(const LoadedModel& input, const glm::dvec3& inWorld, double step)
{
    const glm::dvec3 inFile =
        upInFile(input.model) == UpAxis::Z ? glm::dvec3(inWorld.x, -inWorld.z, inWorld.y) : inWorld;
    return fmt::format("{},{},{}", formatRounded(inFile.x, step), formatRounded(inFile.y, step),
                       formatRounded(inFile.z, step));
}

} // namespace tessera::ui
