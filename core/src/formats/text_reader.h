#pragma once

#include "formats/input.h"

#include <glm/glm.hpp>

namespace tessera {

/// The lines and fields of a text format. Copy it to look ahead. Whatever is not as expected throws FileError, with the
/// file and the line; `what` says what was expected: "a position".
class TextReader {
public:
    struct Syntax {
        /// Each of these starts a comment at the start of a field; '/' stands for "//".
        std::string_view comments;
        /// A backslash at the end of a line continues it.
        bool continuations = false;
    };

    TextReader(const Input& input, const Syntax& syntax);

    /// Goes to the next line that has a field. False at the end of the file.
    bool nextLine();
    /// The same, but it stops at comments too.
    bool nextLineOrComment();
    /// Fails at the end of the file, which is then said to be cut short inside `what`.
    void requireLine(std::string_view what);

    /// Whether the line has no more fields.
    bool atEnd();
    void requireEnd();
    /// Empty if there is none.
    std::string_view word();
    /// Reads the next field only if it is this lower-case word, in any letter case.
    bool accept(std::string_view keyword);
    /// A word, or anything between double quotes.
    std::string_view name();
    /// All that is left of the line, comment characters included, without space at either end.
    std::string_view rest();

    double real(std::string_view what);
    float number(std::string_view what);
    glm::vec3 vector(std::string_view what);
    /// A number that may also be NaN or infinite, as any C library prints those, and is then NaN.
    double realOrNan(std::string_view what);
    /// Three of those; all 0 if any is not finite.
    glm::vec3 direction(std::string_view what);
    std::int64_t integer(std::string_view what);

    /// What follows this line.
    [[nodiscard]] std::string_view remainder() const { return {m_next, m_fileEnd}; }
    [[nodiscard]] std::size_t line() const { return m_line; }

    [[noreturn]] void fail(std::string_view cause) const { failAt(m_line, cause); }
    [[noreturn]] void failAt(std::size_t line, std::string_view cause) const;
    /// Explains why `field` is not `what`.
    [[noreturn]] void refuse(std::string_view field, std::string_view what) const;

private:
    bool acceptNonFinite();
    void advanceLine();
    void skipSpace();
    template <class Number>
    Number parse(std::string_view what);

    const Input* m_input;
    Syntax m_syntax;
    char m_lineEnd = '\n';
    const char* m_at;
    const char* m_end;
    const char* m_next;
    const char* m_fileEnd;
    std::size_t m_line = 0;
};

/// Without one pair of double quotes round the whole.
inline std::string_view unquoted(std::string_view name)
{
    const bool isQuoted = name.size() > 1 && name.front() == '"' && name.find('"', 1) == name.size() - 1;
    return isQuoted ? name.substr(1, name.size() - 2) : name;
}

} // namespace tessera
