#pragma once

#include "subdivide/adaptive/refiner.h"

#include <functional>
#include <optional>

namespace tessera::inline subdivision {

/// Decides what the refiner spends triangles on, and where it ends. This class follows the surface's error alone, and a
/// subclass adds what the use of the result asks for.
class Steering {
public:
    /// Gives the model that the refiner would make if it ended now, without clips or images.
    using MakeTrial = std::function<Model(const Refiner&)>;

    virtual ~Steering() = default;

    /// Whether it has a goal of its own, which takes the place of the level.
    [[nodiscard]] virtual bool hasGoal() const { return false; }
    /// Whether it ends by itself, however small the tolerance is.
    [[nodiscard]] virtual bool isBounded() const { return false; }
    /// Whether prepare() takes most of the whole job's time.
    [[nodiscard]] virtual bool isSlowToPrepare() const { return false; }
    /// The error at which refining ends if the options give none.
    [[nodiscard]] virtual double tolerance() const { return 0; }

    /// Returns the measure to refine by. The arguments outlive its use. An error below `noise` is only rounding.
    virtual const Measure& prepare(const BaseFaces& /*faces*/, const Measure& surface, float /*noise*/,
                                   const JobControl& /*job*/)
    {
        return surface;
    }
    // The rest are called after prepare().

    /// Holds the edges that must not be split.
    virtual void restrict(Refiner& /*refiner*/) const {}
    /// Whether reaching the tolerance means that the whole surface is within it.
    [[nodiscard]] virtual bool boundsSurfaceError() const { return true; }
    /// Refines towards the goal. It may replace the refiner by an earlier state.
    virtual ErrorReport::Stop run(std::optional<Refiner>& refiner, const Refiner::Goal& goal,
                                  const MakeTrial& /*makeTrial*/, const JobControl& job)
    {
        return refiner->refine(goal, job);
    }
    /// Corrects the report's reason for stopping if need be, and returns the error reached by the measure of prepare().
    virtual double conclude(ErrorReport& report, const Refiner& /*refiner*/, const Refiner::Goal& /*goal*/,
                            const JobControl& /*job*/)
    {
        return report.maxError;
    }
};

/// The error of each of the refiner's triangles, by any measure.
Buffer<float> errorsBy(const Measure& measure, const Refiner& refiner, const JobControl& job);

} // namespace tessera::inline subdivision
