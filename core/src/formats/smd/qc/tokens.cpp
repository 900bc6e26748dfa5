#include "formats/smd/qc/tokens.h"

#include "formats/io/text_reader.h"

#include <algorithm>

namespace tessera::qc {
namespace {

class Tokenizer {
public:
    Tokenizer(const Input& input, std::size_t file)
        : m_input(input), m_reader(input, {}), m_rest(m_reader.remainder()), m_file(file),
          m_lineEnd(m_rest.find('\n') == m_rest.npos ? '\r' : '\n')
    {
    }

    std::vector<Token> run()
    {
        while (!m_rest.empty()) {
            if (isBlank(m_rest[0]))
                skip(1);
            else if (m_rest.starts_with("/*"))
                skip(lengthUpTo("*/", "a comment is never closed. Add */."));
            else if (m_rest.starts_with("//") || m_rest[0] == ';' || m_rest[0] == '#' ||
                     m_rest.starts_with(continuation))
                skipRestOfLine();
            else if (m_rest[0] == '"')
                addToken(lengthUpTo("\"", "a name has no closing quote. Add one."));
            else
                addToken(lengthOfWord());
        }
        return std::move(m_tokens);
    }

private:
    static bool isBlank(char c) { return std::uint8_t(c) <= ' '; }

    void skip(std::size_t length)
    {
        const auto lines = std::size_t(std::ranges::count(m_rest.substr(0, length), m_lineEnd));
        m_line += lines;
        m_isAtLineStart |= lines > 0;
        m_rest.remove_prefix(length);
    }

    /// With both marks, which are equally long.
    [[nodiscard]] std::size_t lengthUpTo(std::string_view closing, std::string_view otherwise) const
    {
        const std::size_t at = m_rest.find(closing, closing.size());
        if (at == m_rest.npos)
            m_reader.failAt(m_rest.data(), otherwise);
        return at + closing.size();
    }

    [[nodiscard]] std::size_t lengthOfWord() const
    {
        if (m_rest[0] == '{' || m_rest[0] == '}')
            return 1;
        const auto endsWord = [](char c) { return isBlank(c) || c == ';' || c == '}'; };
        const std::string_view word(m_rest.begin(), std::ranges::find_if(m_rest, endsWord));
        return word.size() - (word.ends_with(continuation) ? continuation.size() : word.ends_with('{') ? 1 : 0);
    }

    /// A macro goes on past a comment that holds the mark.
    void skipRestOfLine()
    {
        const std::string_view line = m_rest.substr(0, m_rest.find(m_lineEnd));
        if (line.find(continuation) != line.npos)
            m_tokens.push_back({std::string(continuation), {m_file, m_line}});
        skip(line.size());
    }

    void addToken(std::size_t length)
    {
        const bool isQuoted = m_rest[0] == '"';
        const auto begin = std::size_t(m_rest.data() - m_input.bytes.data());
        m_tokens.push_back({std::string(isQuoted ? m_rest.substr(1, length - 2) : m_rest.substr(0, length)),
                            {m_file, m_line, begin, begin + length},
                            isQuoted,
                            m_isAtLineStart});
        skip(length);
        m_isAtLineStart = false;
    }

    const Input& m_input;
    /// For what all text files share: their marks of encoding, and the form of errors.
    const TextReader m_reader;
    std::string_view m_rest;
    std::size_t m_file;
    char m_lineEnd;
    std::size_t m_line = 1;
    bool m_isAtLineStart = true;
    std::vector<Token> m_tokens;
};

} // namespace

std::vector<Token> tokenize(const Input& input, std::size_t file)
{
    return Tokenizer(input, file).run();
}

} // namespace tessera::qc
