#pragma once

#include "scene/loaded_model.h"

#include <tessera/subdivide.h>

namespace tessera::ui {

/// A selection and some stamps, as flags give them. Places are in the axes of the model's own file.
struct SurfacePlaces {
    Patterns picks;
    Patterns skips;
    Patterns facing;
    /// A radius below 0 erases.
    Patterns dabs;
    bool isInverted = false;

    Images stamps;
    /// These three go with the stamps in order, and may end early.
    Patterns stampPlaces;
    Patterns stampSizes;
    Patterns stampAngles;

    [[nodiscard]] Selection selectionOn(const LoadedModel& input) const;
    /// Without those whose images are missing.
    [[nodiscard]] std::vector<Stamp> stampsOn(const LoadedModel& input) const;

    /// After a change of `stamps`: each keeps its own place, size and angle.
    void followStamps();
    /// Drops all that only fits the last model.
    void forgetModel();

private:
    Images m_followedStamps;
};

/// A place or a direction of the model's world as an item of those lists, with as many digits as `step` needs.
std::string formatPlace(const LoadedModel& input, const glm::dvec3& inWorld, double step);
std::string formatRounded(double number, double step);

} // namespace tessera::ui
