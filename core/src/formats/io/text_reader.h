#pragma once

#include "formats/io/input.h"

#include <glm/glm.hpp>

#include <algorithm>

namespace tessera::inline formats {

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

    /// A reader of the rest of the file from the first line that starts at or after `place`, and is no continuation.
    /// It reports no progress, so it may be used on any thread.
    [[nodiscard]] TextReader from(const char* place) const;

    /// Goes to the next line that has a field. False at the end of the file.
    bool nextLine();
    /// The same, but it stops at comments too.
    bool nextLineOrComment();
    /// Fails at the end of the file, which is then said to be cut short inside `what`.
    void requireLine(std::string_view what);

    static bool isSpace(char c) { return c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r')); }

    /// Whether the line has no more fields.
    bool atEnd()
    {
        skipSpace();
        return m_at == m_end || ((*m_at < '0' || *m_at > '9') && atComment());
    }
    void requireEnd();
    /// Empty if there is none.
    std::string_view word()
    {
        const char* const start = atEnd() ? m_end : m_at;
        const char* end = start;
        while (end != m_end && !isSpace(*end))
            ++end;
        m_at = start == m_end ? m_at : end;
        return {start, end};
    }
    /// Reads the next field only if it is this lower-case word, in any letter case.
    [[gnu::always_inline]] bool accept(std::string_view keyword)
    {
        const auto isLetter = [](char c, char lower) { return (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) == lower; };
        if (atEnd() || std::size_t(m_end - m_at) < keyword.size())
            return false;
        const char* const end = m_at + keyword.size();
        if (!std::equal(m_at, end, keyword.begin(), isLetter) || (end != m_end && !isSpace(*end)))
            return false;
        m_at = end;
        return true;
    }
    /// The line from its next field on, for a parser of its own, which then says how far it has come.
    [[nodiscard]] std::string_view ahead() const { return {m_at, m_end}; }
    void skipTo(const char* place) { m_at = place; }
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
    /// Where this line starts.
    [[nodiscard]] const char* place() const { return m_start; }
    /// It counts from the start of the file, so it is only for messages.
    [[nodiscard]] std::size_t lineAt(const char* place) const;

    [[noreturn]] void fail(std::string_view cause) const { failAt(m_start, cause); }
    [[noreturn]] void failAt(const char* place, std::string_view cause) const;
    /// Explains why `field` is not `what`.
    [[noreturn]] void refuse(std::string_view field, std::string_view what) const;

private:
    [[nodiscard]] bool atComment() const
    {
        return std::ranges::find(m_syntax.comments, *m_at) != m_syntax.comments.end() &&
               (*m_at != '/' || (m_at + 1 != m_end && m_at[1] == '/'));
    }
    void skipSpace()
    {
        do {
            const char* at = m_at;
            while (at != m_end && isSpace(*at))
                ++at;
            m_at = at;
        } while (m_at != m_end && *m_at == '\\' && followContinuation());
    }
    bool followContinuation();
    bool acceptNonFinite();
    void advanceLine();
    template <class Number>
    Number parse(std::string_view what);

    const Input* m_input;
    Syntax m_syntax;
    char m_lineEnd = '\n';
    const char* m_start;
    const char* m_at;
    const char* m_end;
    const char* m_next;
    const char* m_fileEnd;
    /// Null if it reports none.
    const char* m_nextReport;
};

/// How much of a large text is parsed at a time on one thread.
inline constexpr std::size_t bytesInAChunk = 1 << 19;

/// Without one pair of double quotes round the whole.
inline std::string_view unquoted(std::string_view name)
{
    const bool isQuoted = name.size() > 1 && name.front() == '"' && name.find('"', 1) == name.size() - 1;
    return isQuoted ? name.substr(1, name.size() - 2) : name;
}

} // namespace tessera::inline formats
