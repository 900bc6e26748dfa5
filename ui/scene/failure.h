#pragma once

#include <exception>
#include <string>

namespace tessera::ui {

/// The library's advice names its options. Users of the application know those as flags.
std::string withFlagNames(std::string message);

/// The line that tells the user of an exception.
std::string describeFailure(const std::exception& failure);

} // namespace tessera::ui
