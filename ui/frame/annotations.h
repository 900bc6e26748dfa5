#pragma once

#include "frame/color.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tessera::ui {

struct Legend {
    struct Entry {
        Color color;
        std::string label;
        bool operator==(const Entry&) const = default;
    };
    std::string title;
    std::vector<Entry> entries;
    /// The entries are evenly spaced stops of one ramp, not separate swatches.
    bool continuous = false;

    bool operator==(const Legend&) const = default;
};

/// Words and figures that are painted over a picture.
struct Annotations {
    std::optional<Legend> legend;

    bool operator==(const Annotations&) const = default;
};

/// One sphere of the Field, as drawn.
struct SphereReport {
    int level = 0;
    double distance = 0;
    double radiusPixels = 0;
    double errorPixels = 0;
};

struct Statistics {
    struct Row {
        std::string label;
        std::string value;
    };
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
    /// One line on the detail in force: "Adaptive: levels 2–5 of 7, 41,000 triangles".
    std::string summary;
    std::vector<Row> rows;
    /// How many things are drawn at each level; empty if the scene has one level at a time.
    std::vector<std::uint64_t> perLevel;
    /// Every sphere, in a Field of up to 1,000.
    std::vector<SphereReport> spheres;
};

} // namespace tessera::ui
