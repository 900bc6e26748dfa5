// Sixteen samples side by side. The loops have a fixed length, so the compiler makes vector instructions of them.

#pragma once

#include "subdivide/fine_mesh.h"

#include <glm/glm.hpp>

#include <array>
#include <functional>

namespace tessera::inline subdivision {

struct Lanes {
    static constexpr int count = 16;

    Lanes() = default;
    /// Not explicit, so that a float can stand in any sum or product.
    Lanes(float value) { values.fill(value); }

    float& operator[](int lane) { return values[lane]; }
    float operator[](int lane) const { return values[lane]; }

    template <class Operation>
    static Lanes combine(const Lanes& a, const Lanes& b, Operation operation)
    {
        Lanes result;
        for (int lane = 0; lane < count; ++lane)
            result[lane] = operation(a[lane], b[lane]);
        return result;
    }

    friend Lanes operator+(const Lanes& a, const Lanes& b) { return combine(a, b, std::plus()); }
    friend Lanes operator-(const Lanes& a, const Lanes& b) { return combine(a, b, std::minus()); }
    friend Lanes operator*(const Lanes& a, const Lanes& b) { return combine(a, b, std::multiplies()); }
    /// Where `b` is not a number, it is `a`.
    friend Lanes max(const Lanes& a, const Lanes& b)
    {
        return combine(a, b, [](float first, float second) { return second > first ? second : first; });
    }

    alignas(16) std::array<float, count> values;
};

inline float largest(Lanes lanes)
{
    for (int half = Lanes::count / 2; half > 0; half /= 2) {
        for (int lane = 0; lane < half; ++lane)
            lanes[lane] = lanes[lane + half] > lanes[lane] ? lanes[lane + half] : lanes[lane];
    }
    return lanes[0];
}

/// Points of one face, as FacePoint's two coordinates.
struct FacePoints {
    Lanes u;
    Lanes v;
    /// Only this many are wanted. The others are points of the face too, but their results may be left out.
    int count = Lanes::count;

    FacePoint operator[](int lane) const { return {u[lane], v[lane]}; }
};

/// The face's lattice of frequency 4, row by row.
inline FacePoints latticePoints()
{
    FacePoints points{0, 0, 15};
    for (int j = 0, lane = 0; j <= 4; ++j) {
        for (int i = 0; i + j <= 4; ++i, ++lane) {
            points.u[lane] = float(i) / 4;
            points.v[lane] = float(j) / 4;
        }
    }
    return points;
}

struct Vectors {
    Lanes x;
    Lanes y;
    Lanes z;

    glm::vec3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(int lane, const glm::vec3& vector)
    {
        x[lane] = vector.x;
        y[lane] = vector.y;
        z[lane] = vector.z;
    }

    friend Vectors operator+(const Vectors& a, const Vectors& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vectors operator+(const Vectors& a, const glm::vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vectors operator*(const Vectors& a, const Lanes& b) { return {a.x * b, a.y * b, a.z * b}; }
};

inline Vectors scaled(const glm::vec3& vector, const Lanes& factors)
{
    return {factors * vector.x, factors * vector.y, factors * vector.z};
}

inline Lanes dot(const Vectors& vectors, const glm::vec3& direction)
{
    return vectors.x * direction.x + vectors.y * direction.y + vectors.z * direction.z;
}

inline Vectors transformed(const glm::mat3& matrix, const Vectors& vectors)
{
    return scaled(matrix[0], vectors.x) + scaled(matrix[1], vectors.y) + scaled(matrix[2], vectors.z);
}

} // namespace tessera::inline subdivision
