#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace tessera::smd {

/// Gives out names that a compiler keeps whole and apart. It ignores letter case.
class UniqueNames {
public:
    /// In bytes.
    explicit UniqueNames(std::size_t longest = SIZE_MAX) : m_longest(longest) {}

    /// The name, or else its end, with a number if that is taken. Long names mostly differ at the end.
    std::string take(const std::string& wanted);

private:
    std::size_t m_longest;
    /// These two are in lower case. For each name wanted: how often it was tried.
    std::set<std::string> m_taken;
    std::map<std::string, int> m_attempts;
};

/// With an underscore for each byte that is no ASCII letter or digit and not in `allowed`, so that it is safe in a
/// script and as a file's name.
std::string plainName(std::string name, std::string_view allowed = {});

} // namespace tessera::smd
