// There are far fewer samples than values in each, so the directions are found as eigenvectors of the samples' Gram
// matrix (Sirovich's method of snapshots).

#include "occlusion/principal_components.h"

#include "base/parallel.h"

// Vector instructions would add in another order on each processor.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tessera::inline occlusion {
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

} // namespace

PrincipalComponents::PrincipalComponents(std::vector<Vector> samples, std::size_t most, double negligible,
                                         const JobControl& job)
    : mean(samples[0].size())
{
    const auto count = Eigen::Index(samples.size());
    for (std::size_t index = 0; index < mean.size(); ++index) {
        double sum = 0;
        for (const Vector& sample : samples)
            sum += sample[index];
        mean[index] = float(sum / double(count));
    }
    for (Vector& sample : samples)
        addMultiple(sample, mean, -1);

    // The solver reads only the lower triangle, and gives the largest eigenvalue last.
    Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(count, count);
    const auto fillRow = [&](std::size_t row) {
        for (std::size_t column = 0; column <= row; ++column)
            gram(Eigen::Index(row), Eigen::Index(column)) = dotProduct(samples[row], samples[column]);
    };
    parallelForEach(samples.size(), job, fillRow, 1);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(gram);

    constexpr Eigen::Index fewestToTellNoise = 16;
    for (Eigen::Index component = count - 1; component > 0 && directions.size() < most; --component) {
        checkpoint(job, 1);
        const double variance = solver.eigenvalues()[component];
        // Noise is spread evenly over all the directions that are left.
        const Eigen::Index others = component - 1;
        const bool isNoise =
            others >= fewestToTellNoise && variance < 1.5 * solver.eigenvalues().head(component).sum() / double(others);
        if (isNoise || variance <= negligible * negligible * double(samples.size() * mean.size()))
            break;
        Vector& direction = directions.emplace_back(mean.size());
        for (Eigen::Index sample = 0; sample < count; ++sample)
            addMultiple(direction, samples[sample], solver.eigenvectors()(sample, component) / std::sqrt(variance));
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

} // namespace tessera::inline occlusion
