#include "scene/field/field_layout.h"

#include <algorithm>
#include <numbers>

namespace tessera::ui {
namespace {

class Lattice {
public:
    explicit Lattice(int count)
        : m_count(count), m_rows(std::max(1, int(std::lround(std::sqrt(count / 1.25))))),
          m_columns((count + m_rows - 1) / m_rows)
    {
    }

    [[nodiscard]] int count() const { return m_count; }
    [[nodiscard]] int rowOf(int sphere) const { return sphere / m_columns; }
    [[nodiscard]] int columnOf(int sphere) const { return sphere % m_columns; }
    /// It and the next are nearest to the centre.
    [[nodiscard]] int middleSphere() const { return (m_rows - 1) / 2 * m_columns + (m_columns - 1) / 2; }
    [[nodiscard]] int besideTheMiddle() const
    {
        return middleSphere() + (m_rows % 2 == 0 && m_columns % 2 == 1 ? m_columns : 1);
    }

    /// With `centresLastRow`, a row that is not full leaves the columns.
    [[nodiscard]] glm::dvec2 placeOf(int sphere, bool centresLastRow) const
    {
        const int inRow = centresLastRow ? std::min(m_columns, m_count - rowOf(sphere) * m_columns) : m_columns;
        return glm::dvec2(columnOf(sphere) - (inRow - 1) / 2.0, (m_rows - 1) / 2.0 - rowOf(sphere)) * spacing;
    }

    /// Half the width and height, with room for spheres of radius 1.
    [[nodiscard]] glm::dvec2 halfExtent() const { return glm::dvec2(m_columns - 1, m_rows - 1) * spacing / 2.0 + 1.3; }

private:
    static constexpr glm::dvec2 spacing{2.4, 2.15};

    int m_count;
    int m_rows;
    int m_columns;
};

/// From 0 to 1 and back in each unit of the phase, lingering at both ends.
double awayAt(double phase)
{
    return glm::smoothstep(0.0, 1.0, 0.5 - 0.5 * std::cos(2 * std::numbers::pi * phase));
}

Color inkOfScenery(bool isOnLight)
{
    return isOnLight ? rgb(0x3c4454) : rgb(0xb4bfd4);
}

double halfViewOf(const FieldSettings& settings)
{
    return std::tan(glm::radians(settings.fov) / 2);
}

double distanceToFit(const glm::dvec2& halfExtent, const FieldSettings& settings, const glm::ivec2& size)
{
    return std::max(halfExtent.y, halfExtent.x * size.y / size.x) / halfViewOf(settings);
}

class ScatterLayout final : public FieldLayout {
public:
    ScatterLayout(const FieldSettings& settings, const glm::ivec2& size)
        : m_lattice(settings.count), m_framedShare(std::min(1.0, std::pow(settings.count / 14.0, -0.25))),
          m_viewingDistance(m_lattice.halfExtent().y * m_framedShare / std::tan(glm::radians(22.5)))
    {
        const glm::dvec2 framed = m_lattice.halfExtent() * m_framedShare;
        m_target = {.radius = framed.y,
                    .distance = distanceToFit(framed, settings, size),
                    .reach = glm::length(glm::dvec3(m_lattice.halfExtent(), depth())) + 2 * settings.radius};
    }

    [[nodiscard]] glm::dvec3 position(int sphere, double clock) const override
    {
        // Irrational steps along rows and columns spread the phases evenly, and keep neighbours out of step.
        const double phase = m_lattice.columnOf(sphere) * (std::numbers::phi - 1) +
                             m_lattice.rowOf(sphere) * 0.7548776662 + clock / period;
        // Moving evenly in the logarithm of distance keeps half near and half far to the eye.
        return {m_lattice.placeOf(sphere, true),
                m_viewingDistance * (1 - std::exp(awayAt(phase) * std::log(distanceRatio)))};
    }

    [[nodiscard]] glm::dvec3 nearestPosition(int sphere, const glm::dvec3& eye) const override
    {
        return {m_lattice.placeOf(sphere, true), std::clamp(eye.z, -depth(), 0.0)};
    }

    [[nodiscard]] OrbitTarget target() const override { return m_target; }
    [[nodiscard]] double wholeZoom() const override { return m_framedShare; }

private:
    /// A sphere's farthest distance from the default camera over its nearest.
    static constexpr double distanceRatio = 11;

    [[nodiscard]] double depth() const { return m_viewingDistance * (distanceRatio - 1); }

    Lattice m_lattice;
    /// A large grid overflows the view, so that near spheres stay recognisable.
    double m_framedShare;
    double m_viewingDistance;
    OrbitTarget m_target;
};

/// The whole grid is in view, over a floor. Spheres move in pairs, of which one is near while the other is far. Two in
/// the middle come nearer than the rest.
class GridLayout final : public FieldLayout {
public:
    GridLayout(const FieldSettings& settings, const glm::ivec2& size)
        : m_lattice(settings.count), m_radius(settings.radius), m_isOnLight(isLight(settings.background)),
          m_closest(std::hypot(1, 2.2 / halfViewOf(settings))),
          m_eye(std::max(distanceToFit(m_lattice.halfExtent() + 0.15, settings, size), m_closest)),
          m_floor(0.3 - m_lattice.halfExtent().y - m_radius)
    {
    }

    [[nodiscard]] glm::dvec3 position(int sphere, double clock) const override
    {
        const double away = awayAt(phaseOf(sphere) - phaseOf(m_lattice.middleSphere()) + clock / period);
        const double distance = nearestDistance(sphere) * std::pow(farthest() / nearestDistance(sphere), away);
        return {m_lattice.placeOf(sphere, false), m_eye - distance};
    }

    [[nodiscard]] glm::dvec3 nearestPosition(int sphere, const glm::dvec3& eye) const override
    {
        return {m_lattice.placeOf(sphere, false),
                std::clamp(eye.z, m_eye - farthest(), m_eye - nearestDistance(sphere))};
    }

    [[nodiscard]] OrbitTarget target() const override
    {
        return {.radius = m_lattice.halfExtent().y,
                .distance = m_eye,
                .reach = glm::length(glm::dvec3(floorHalfWidth(), m_floor, floorDepth())) + m_eye};
    }

    [[nodiscard]] std::vector<Item> scenery(double clock) const override
    {
        constexpr int mostPosts = 100;
        Mesh floor;
        constexpr int crossLines = 24;
        for (int line = 0; line <= crossLines; ++line) {
            const double z = -floorDepth() * line / crossLines;
            addLine(floor, {-floorHalfWidth(), m_floor, z}, {floorHalfWidth(), m_floor, z});
        }
        for (const double x : {-floorHalfWidth(), floorHalfWidth()})
            addLine(floor, {x, m_floor, 0}, {x, m_floor, -floorDepth()});
        // The rails that the spheres run on show the grid at any moment.
        Mesh rails;
        // Where a post meets the floor says how far away its sphere is.
        Mesh posts;
        Mesh feet;
        for (int sphere = 0; m_lattice.count() <= mostPosts && sphere < m_lattice.count(); ++sphere) {
            const glm::dvec3 centre = position(sphere, clock);
            const glm::dvec3 foot(centre.x, m_floor, centre.z);
            addLine(posts, centre - glm::dvec3(0, m_radius, 0), foot);
            addLine(feet, foot, foot);
            const glm::dvec3 start(centre.x, centre.y, 0);
            addLine(rails, start, {centre.x, centre.y, m_eye - farthest()});
            addLine(feet, start, start);
        }
        const Color ink = inkOfScenery(m_isOnLight);
        std::vector<Item> items;
        for (const auto& [mesh, lines] : {std::pair(&floor, Lines{ink, 1, false, 0.3F}),
                                          {&rails, {ink, 1, false, 0.3F}},
                                          {&posts, {ink, 1, false, 0.22F}},
                                          {&feet, {ink, 4, false, 0.7F}}}) {
            if (!mesh->triangles.empty())
                items.emplace_back(SkinnedItem{.mesh = std::make_shared<const Mesh>(std::move(*mesh)), .lines = lines});
        }
        return items;
    }

private:
    static constexpr double distanceRatio = 16;

    /// An irrational step spreads the pairs evenly over the cycle, so they never all meet halfway.
    [[nodiscard]] double phaseOf(int sphere) const
    {
        // The two in the middle are a pair too.
        if (const int partner = m_lattice.middleSphere() ^ 1, beside = m_lattice.besideTheMiddle();
            sphere == partner || sphere == beside)
            sphere = partner + beside - sphere;
        const int pair = sphere / 2;
        return pair * (std::numbers::phi - 1) / 2 + sphere % 2 / 2.0;
    }

    [[nodiscard]] double farthest() const { return distanceRatio * m_eye; }
    [[nodiscard]] double floorDepth() const { return farthest(); }
    [[nodiscard]] double floorHalfWidth() const { return m_lattice.halfExtent().x; }

    [[nodiscard]] double nearestDistance(int sphere) const
    {
        return sphere == m_lattice.middleSphere() || sphere == m_lattice.besideTheMiddle() ? m_closest : m_eye;
    }

    Lattice m_lattice;
    double m_radius;
    bool m_isOnLight;
    /// From there, a sphere of radius 1 is nearly half the view's height.
    double m_closest;
    /// The default camera's distance from the plane z = 0.
    double m_eye;
    double m_floor;
};

/// Rows on a floor, which get longer as the view gets wider. The camera seems to glide back from them and in again.
class CrowdLayout final : public FieldLayout {
public:
    explicit CrowdLayout(const FieldSettings& settings)
        : m_radius(settings.radius), m_isOnLight(isLight(settings.background))
    {
        constexpr double widening = 0.55;
        for (int first = 0; first < settings.count; first = m_rowStarts.back()) {
            const double halfWidth = 2 + widening * spacing.y * double(m_rowStarts.size() - 1);
            m_rowStarts.push_back(std::min(settings.count, first + 1 + int(2 * halfWidth / spacing.x)));
            m_halfWidth = std::max(m_halfWidth, (m_rowStarts.back() - first) * spacing.x / 2);
        }
    }

    [[nodiscard]] glm::dvec3 position(int member, double clock) const override
    {
        const auto next = std::ranges::upper_bound(m_rowStarts, member);
        const glm::dvec2 place(member - (next[-1] + *next - 1) / 2.0, double(next - m_rowStarts.begin() - 1));
        // Out of line, so that the rows behind show between those in front.
        const glm::dvec2 off = (glm::fract(double(member) * glm::dvec2(0.7548776662, 0.5698402910)) - 0.5) * 0.25;
        return glm::dvec3((place.x + off.x) * spacing.x, 0, -(place.y + off.y) * spacing.y - shiftAt(clock));
    }

    [[nodiscard]] glm::dvec3 nearestPosition(int member, const glm::dvec3& eye) const override
    {
        const glm::dvec3 front = position(member, 0);
        return {front.x, 0, std::clamp(eye.z, front.z - travel, front.z)};
    }

    [[nodiscard]] OrbitTarget target() const override
    {
        return {.centre = {0, 0, -6},
                .radius = 6,
                .distance = 15,
                .reach = std::hypot(m_halfWidth, depth() + travel) + 4 * m_radius + 10,
                .tilt = 19};
    }

    [[nodiscard]] std::vector<Item> scenery(double clock) const override
    {
        const double step = std::max(spacing.y, depth() / 60);
        const double side = std::ceil(m_halfWidth / step) * step;
        const double front = step - shiftAt(clock);
        const int crossLines = int(std::ceil(depth() / step)) + 1;
        Mesh floor;
        for (int line = 0; line <= crossLines; ++line)
            addLine(floor, {-side, -m_radius, front - line * step}, {side, -m_radius, front - line * step});
        for (int line = 0; line <= int(std::lround(2 * side / step)); ++line)
            addLine(floor, {line * step - side, -m_radius, front},
                    {line * step - side, -m_radius, front - crossLines * step});
        return {SkinnedItem{.mesh = std::make_shared<const Mesh>(std::move(floor)),
                            .lines = Lines{inkOfScenery(m_isOnLight), 1, false, 0.16F}}};
    }

private:
    static constexpr glm::dvec2 spacing{2.6, 3.4};
    static constexpr double travel = 20;

    [[nodiscard]] static double shiftAt(double clock) { return travel * awayAt(clock / period); }
    [[nodiscard]] double depth() const { return spacing.y * double(m_rowStarts.size() - 1); }

    double m_radius;
    bool m_isOnLight;
    std::vector<int> m_rowStarts = {0};
    double m_halfWidth = 0;
};

} // namespace

std::unique_ptr<FieldLayout> makeFieldLayout(const FieldSettings& settings, const glm::ivec2& size)
{
    if (settings.layout == LayoutChoice::Crowd)
        return std::make_unique<CrowdLayout>(settings);
    if (settings.layout == LayoutChoice::Grid)
        return std::make_unique<GridLayout>(settings, size);
    return std::make_unique<ScatterLayout>(settings, size);
}

} // namespace tessera::ui
