#pragma once

#include <new>
#include <string>

namespace tessera::ui {

/// The line that tells the user of an exception.
inline std::string describeFailure(const std::exception& failure)
{
    if (dynamic_cast<const std::bad_alloc*>(&failure))
        return "There is not enough memory for this. Ask for less, or close other programs.";
    return failure.what();
}

} // namespace tessera::ui
