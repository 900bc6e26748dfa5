#pragma once

#include <QTest>
#include <glm/glm.hpp>

#include <algorithm>
#include <functional>
#include <random>

namespace tessera::test {

/// Finishes tasks only when asked, and then in a seeded random order.
class ShuffledTasks {
public:
    void post(std::function<void()> task) { m_tasks.push_back(std::move(task)); }

    /// Runs about two thirds of what is waiting.
    void runSome()
    {
        std::ranges::shuffle(m_tasks, m_engine);
        for (std::size_t count = (2 * m_tasks.size() + m_engine() % 3) / 3; count > 0; --count) {
            m_tasks.back()();
            m_tasks.pop_back();
        }
    }

private:
    std::mt19937 m_engine{5};
    std::vector<std::function<void()>> m_tasks;
};

/// Adds rows, in the column "place", for the latitude and longitude of each kind of spot on a cube.
inline void addFlightRows()
{
    QTest::addColumn<glm::dvec2>("place");
    QTest::newRow("face") << glm::dvec2(24, -12);
    QTest::newRow("edge") << glm::dvec2(10, 45);
    QTest::newRow("corner") << glm::dvec2(35.264389682754654, -45);
    QTest::newRow("pole") << glm::dvec2(90, 0);
}

/// Latitude, longitude and altitude, for `along` from 0 to 1: down from orbit, across the place, and up again.
inline glm::dvec3 flightOver(const glm::dvec2& place, double along, double radius, double lowest)
{
    const double altitude = lowest * std::pow(2 * radius / lowest, std::pow(std::abs(2 * along - 1), 1.5));
    const glm::dvec2 passed =
        place + glm::dvec2(0.5, 1) * glm::degrees(altitude / radius) * std::sin(6 * along - 3) * 0.4;
    return passed.x > 90 ? glm::dvec3(180 - passed.x, passed.y + 180, altitude) : glm::dvec3(passed, altitude);
}

} // namespace tessera::test
