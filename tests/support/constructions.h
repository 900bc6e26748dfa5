#pragma once

#include <tessera/sphere.h>

#include <QTest>

namespace tessera::test {

/// Adds a data row, in the column "options", for every base and method at each frequency that they allow.
inline void addConstructionRows(std::initializer_list<int> frequencies)
{
    const char* bases[] = {"octahedron", "icosahedron", "tetrahedron", "cube", "uv"};
    const char* methods[] = {"recursive", "one-pass", "great-circle"};
    QTest::addColumn<SphereOptions>("options");
    for (int base = 0; base < 5; ++base) {
        for (int method = SphereBase(base) == SphereBase::Uv ? 2 : 0; method < 3; ++method) {
            for (const int n : frequencies) {
                if (method > 0 || (n & (n - 1)) == 0) {
                    QTest::addRow("%s %s %d", bases[base], methods[method], n)
                        << SphereOptions{.base = SphereBase(base), .method = SphereMethod(method), .frequency = n};
                }
            }
        }
    }
}

} // namespace tessera::test
