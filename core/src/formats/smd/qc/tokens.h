#pragma once

#include "formats/io/input.h"

namespace tessera::qc {

/// Where a word stands.
struct Spot {
    /// Among the files of the tree.
    std::size_t file = 0;
    std::size_t line = 0;
    /// Its bytes, with any quotes.
    std::size_t begin = 0;
    std::size_t end = 0;
    /// Its text may then serve several uses, so it cannot be changed for one.
    bool isInMacro = false;
};

struct Token {
    std::string text;
    Spot spot;
    bool isQuoted = false;
    bool startsLine = false;

    /// Whether it is that brace, or a macro's mark that a line goes on.
    [[nodiscard]] bool is(std::string_view mark) const { return !isQuoted && text == mark; }
    [[nodiscard]] bool isCommand() const { return !isQuoted && text.starts_with('$'); }
};

inline constexpr std::string_view continuation = "\\\\";

/// One file's words, as the compilers cut them, without comments.
std::vector<Token> tokenize(const Input& input, std::size_t file);

} // namespace tessera::qc
