#pragma once

#include "mesh/grouping.h"

#include <initializer_list>

namespace tessera::planet {

/// Random numbers that depend on a few keys alone, so that whoever asks about a place gets the same ones.
class Dice {
public:
    Dice(std::initializer_list<std::uint64_t> keys)
    {
        for (const std::uint64_t key : keys)
            m_state = mixHash(m_state + 1, key);
    }

    /// From 0 to 1.
    float roll()
    {
        m_state = mixHash(m_state + 1, 0x2545f4914f6cdd1d);
        return float(m_state >> 40) * 0x1p-24F;
    }
    /// From −1 to 1.
    float either() { return 2 * roll() - 1; }

private:
    std::uint64_t m_state = 0;
};

} // namespace tessera::planet
