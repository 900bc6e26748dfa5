// There are far fewer samples than values in each, so the directions are found as eigenvectors of the samples' Gram
// matrix (Sirovich's method of snapshots), one after another by power iteration.

#include "occlusion/principal_components.h"

#include "base/parallel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tessera {
namespace {

using Vector = PrincipalComponents::Vector;

double dotProduct(const Vector& a, const Vector& b)
{
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

void addMultiple(Vector& sum, const Vector& vector, double factor)
{
    for (std::size_t index = 0; index < sum.size(); ++index)
        sum[index] += float(factor) * vector[index];
}

Vector combination(std::span<const Vector> vectors, const Vector& factors)
{
    Vector sum(vectors[0].size());
    for (std::size_t index = 0; index < vectors.size(); ++index)
        addMultiple(sum, vectors[index], factors[index]);
    return sum;
}

/// Returns the length that it had.
double makeUnit(Vector& vector)
{
    const double length = std::sqrt(dotProduct(vector, vector));
    for (float& value : vector)
        value = length > 0 ? float(value / length) : 0;
    return length;
}

/// Takes the largest eigenvalue's part out of a symmetric matrix, and returns that value and its vector.
std::pair<double, Vector> deflate(std::vector<Vector>& matrix)
{
    constexpr int iterations = 48;
    Vector vector = std::ranges::max(matrix, {}, [](const Vector& row) { return dotProduct(row, row); });
    double value = makeUnit(vector);
    for (int iteration = 0; iteration < iterations; ++iteration) {
        vector = combination(matrix, vector);
        value = makeUnit(vector);
    }
    for (std::size_t row = 0; row < matrix.size(); ++row)
        addMultiple(matrix[row], vector, -value * vector[row]);
    return {value, vector};
}

} // namespace

PrincipalComponents::PrincipalComponents(std::vector<Vector> samples, std::size_t most, double negligible,
                                         const JobControl& job)
    : mean(samples[0].size())
{
    const std::size_t count = samples.size();
    for (std::size_t index = 0; index < mean.size(); ++index) {
        double sum = 0;
        for (const Vector& sample : samples)
            sum += sample[index];
        mean[index] = float(sum / double(count));
    }
    for (Vector& sample : samples)
        addMultiple(sample, mean, -1);

    std::vector<Vector> gram(count, Vector(count));
    const auto fillRow = [&](std::size_t row) {
        for (std::size_t column = 0; column <= row; ++column)
            gram[row][column] = gram[column][row] = float(dotProduct(samples[row], samples[column]));
    };
    parallelForEach(count, job, fillRow, 1);

    constexpr std::size_t fewestToTellNoise = 16;
    while (directions.size() < std::min(most, count - 1)) {
        checkpoint(job, 1);
        const auto [variance, factors] = deflate(gram);
        double rest = 0;
        for (std::size_t row = 0; row < count; ++row)
            rest += gram[row][row];
        // Noise is spread evenly over all the directions that are left.
        const std::size_t others = count - 2 - directions.size();
        const bool isNoise = others >= fewestToTellNoise && variance < 1.5 * rest / double(others);
        if (isNoise || variance <= negligible * negligible * double(count * mean.size()))
            break;
        Vector direction = combination(samples, factors);
        for (const Vector& earlier : directions)
            addMultiple(direction, earlier, -dotProduct(direction, earlier));
        makeUnit(direction);
        directions.push_back(std::move(direction));
    }
}

std::vector<float> PrincipalComponents::project(Vector vector) const
{
    addMultiple(vector, mean, -1);
    std::vector<float> weights;
    weights.reserve(directions.size());
    for (const Vector& direction : directions)
        weights.push_back(float(dotProduct(vector, direction)));
    return weights;
}

} // namespace tessera
