#include "formats/gltf/draft.h"

#include <cassert>

namespace tessera::gltf {
namespace {

std::size_t place(Json& array, std::deque<std::size_t>& discarded, Json entry)
{
    std::size_t index = array.size();
    if (!discarded.empty()) {
        index = discarded.front();
        discarded.pop_front();
    }
    array[index] = std::move(entry);
    return index;
}

} // namespace

ViewData ViewData::borrowing(std::string_view bytes)
{
    return {bytes.size(), bytes};
}

ViewData ViewData::owning(std::string bytes)
{
    const auto kept = std::make_shared<const std::string>(std::move(bytes));
    return {.size = kept->size(), .ready = *kept, .owned = kept};
}

std::size_t Draft::addView(ViewData data, ViewTarget target)
{
    const std::size_t index =
        place(tree["bufferViews"], discardedViews, target == NoTarget ? Json::object() : Json{{"target", target}});
    views.resize(std::max(views.size(), index + 1));
    views[index] = std::move(data);
    return index;
}

std::size_t Draft::addAccessor(ViewData data, ViewTarget target, ComponentType type, std::size_t components,
                               std::size_t count)
{
    assert((components >= 1 && components <= 4) || components == 9 || components == 16);
    const std::string shape = components == 1   ? "SCALAR"
                              : components <= 4 ? fmt::format("VEC{}", components)
                              : components == 9 ? "MAT3"
                                                : "MAT4";
    const std::size_t view = addView(std::move(data), target);
    return place(tree["accessors"], discardedAccessors,
                 {{"bufferView", view}, {"componentType", type}, {"type", shape}, {"count", count}});
}

std::size_t Draft::addFloats(std::span<const float> values, std::size_t components)
{
    return addAccessor(ViewData::owning(std::string(ViewData::bytesOf(values))), NoTarget, Float, components,
                       values.size() / components);
}

void Draft::closeGaps()
{
    assert(std::ranges::is_sorted(discardedAccessors) && std::ranges::is_sorted(discardedViews));
    for (; !discardedAccessors.empty(); discardedAccessors.pop_back()) {
        if (discardedAccessors.back() + 1 == tree["accessors"].size())
            tree["accessors"].erase(discardedAccessors.back());
        else
            tree["accessors"][discardedAccessors.back()] = {{"componentType", Float}, {"type", "SCALAR"}, {"count", 1}};
    }
    for (; !discardedViews.empty(); discardedViews.pop_back()) {
        if (discardedViews.back() + 1 == views.size()) {
            tree["bufferViews"].erase(discardedViews.back());
            views.pop_back();
        } else {
            tree["bufferViews"][discardedViews.back()] = Json::object();
            views[discardedViews.back()] = ViewData::owning(std::string(4, '\0'));
        }
    }
}

void Draft::addBounds(std::size_t accessor, std::span<const float> values, std::size_t components)
{
    assert(values.size() >= components);
    // Many elements side by side, so that the loop is one of vector instructions.
    const std::size_t lanes = std::min(64 * components, values.size());
    std::vector<float> low(values.begin(), values.begin() + std::ptrdiff_t(lanes));
    std::vector<float> high = low;
    for (std::size_t first = lanes; first < values.size(); first += lanes) {
        for (std::size_t lane = 0; lane < std::min(lanes, values.size() - first); ++lane) {
            low[lane] = std::min(low[lane], values[first + lane]);
            high[lane] = std::max(high[lane], values[first + lane]);
        }
    }
    for (std::size_t lane = components; lane < lanes; ++lane) {
        low[lane % components] = std::min(low[lane % components], low[lane]);
        high[lane % components] = std::max(high[lane % components], high[lane]);
    }
    low.resize(components);
    high.resize(components);
    tree["accessors"][accessor]["min"] = low;
    tree["accessors"][accessor]["max"] = high;
}

} // namespace tessera::gltf
