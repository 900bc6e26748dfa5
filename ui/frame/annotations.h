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

/// A title and a line of detail at the foot of a view.
struct Caption {
    /// The middle of the view's lower edge, as fractions of the picture.
    glm::dvec2 anchor{0.5, 1};
    std::string title;
    std::string detail;
    bool isHeadline = false;

    bool operator==(const Caption&) const = default;
};

/// Lines on logarithmic axes, across the bottom of the picture.
struct Plot {
    struct Series {
        std::string label;
        /// Beside the label in the key.
        std::string figure;
        Color color;
        /// 0 is solid; 1 and 2 are dotted and dashed.
        int dashes = 0;
        std::vector<glm::dvec2> points;
        /// Drawn bold, with a dot here.
        std::optional<glm::dvec2> marked;
        bool operator==(const Series&) const = default;
    };
    /// Its upper edge, as a fraction of the picture's height.
    double top = 0.5;
    std::string xLabel;
    std::string yLabel;
    std::string keyTitle;
    std::vector<Series> series;

    bool operator==(const Plot&) const = default;
};

/// Words and figures that are painted over a picture.
struct Annotations {
    std::vector<Caption> captions;
    std::optional<Plot> plot;
    std::optional<Legend> legend;
    /// The lower end of a line between two views, as fractions of the picture. It can be dragged.
    std::optional<glm::dvec2> divider;
    /// The background is light, so the text is dark.
    bool isOnLight = false;
    /// Without it, only the divider is painted.
    bool showsText = true;

    [[nodiscard]] bool isEmpty() const { return !divider && (!showsText || (captions.empty() && !plot && !legend)); }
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
    /// Limits that the mesh passes.
    std::vector<std::string> cautions;
    /// Where the camera is, in a scene that has places.
    std::string location;
    /// How many things are drawn at each level; empty if the scene has one level at a time.
    std::vector<std::uint64_t> perLevel;
    /// The triangles of each part of a model.
    std::vector<std::uint64_t> perPart;
    /// Every sphere, in a Field of up to 1,000.
    std::vector<SphereReport> spheres;
};

} // namespace tessera::ui
