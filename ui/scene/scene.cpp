#include "scene/scene.h"

#include <fmt/format.h>

namespace tessera::ui {

Frame settledFrame(Scene& scene, const Settings& settings, const FrameInput& input)
{
    Frame frame = scene.update(settings, input);
    while (!frame.settled)
        frame = scene.update(settings, input);
    return frame;
}

Frame emptyFrame(const Settings& settings, const FrameInput& input)
{
    return {.size = input.size,
            .background = settings.background,
            .samples = settings.samples,
            .annotations = {.isOnLight = isLight(settings.background), .showsText = settings.captions},
            .animating = !settings.paused && settings.speed > 0};
}

Legend levelLegend(int lowest, int highest)
{
    Legend legend{.title = "Level"};
    for (int level = lowest; level <= highest; ++level)
        legend.entries.push_back({levelColor(level), std::to_string(level)});
    return legend;
}

Legend heatLegend(const std::string& title, double low, double high)
{
    Legend legend{.title = title, .continuous = true};
    for (std::size_t stop = 0; stop < heatColors.size(); ++stop)
        legend.entries.push_back(
            {heatColors[stop], fmt::format("{:.3g}", std::lerp(low, high, double(stop) / (heatColors.size() - 1)))});
    return legend;
}

} // namespace tessera::ui
