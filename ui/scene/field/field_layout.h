#pragma once

#include <glm/glm.hpp>

namespace tessera::ui {

/// Where the Field's spheres are. They stand on a grid in the plane z = 0, and each travels away along −Z and back.
class FieldLayout {
public:
    /// The clock's time for one round trip.
    static constexpr double period = 14;

    explicit FieldLayout(int count);

    [[nodiscard]] glm::dvec3 position(int sphere, double clock) const;

    /// Half the grid's width and height, with room for spheres of radius 1.
    [[nodiscard]] glm::dvec2 halfExtent() const;
    /// How much of that the camera frames. A large grid overflows the view, so that near spheres stay recognisable.
    [[nodiscard]] double framedShare() const { return m_framedShare; }
    /// How far the spheres travel.
    [[nodiscard]] double depth() const;

private:
    int m_count;
    glm::ivec2 m_grid;
    double m_framedShare;
    double m_viewingDistance;
};

} // namespace tessera::ui
