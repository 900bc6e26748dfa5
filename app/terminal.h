#pragma once

#include <cstdio>

#include <unistd.h>

namespace tessera::app {

inline bool isTerminal(std::FILE* stream)
{
    return isatty(fileno(stream)) != 0;
}

} // namespace tessera::app
