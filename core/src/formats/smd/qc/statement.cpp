#include "formats/smd/qc/statement.h"

#include "base/text.h"

#include <charconv>
#include <cmath>
#include <utility>

namespace tessera::qc {

std::optional<double> numberIn(std::string_view word)
{
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    double number = 0;
    const bool isRead = std::from_chars(word.data(), word.data() + word.size(), number).ec == std::errc();
    return isRead && std::abs(number) < 1e9 ? std::optional(number) : std::nullopt;
}

bool Statement::hasArgument() const
{
    return !atEnd() && !m_words[m_next].startsLine && !m_words[m_next].is("{") && !m_words[m_next].is("}");
}

std::string Statement::peek() const
{
    return atEnd() ? "" : lowerCase(m_words[m_next].text);
}

const Token* Statement::next()
{
    while (!atEnd()) {
        const Token& word = m_words[m_next++];
        if (!word.is("{") && !word.is("}"))
            return &word;
        m_depth += word.is("{") ? 1 : -1;
    }
    return nullptr;
}

const Token& Statement::argument(std::string_view what)
{
    if (!hasArgument())
        m_tree->fail(m_words[m_next - 1].spot, fmt::format("expected {}, but the line ends. Complete it.", what));
    return m_words[m_next++];
}

double Statement::number(std::string_view what)
{
    const Token& word = argument(what);
    const std::optional<double> number = numberIn(word.text);
    if (!number)
        m_tree->fail(word.spot, fmt::format("expected {}, but found {}. Correct the line.", what, excerpt(word.text)));
    return *number;
}

void Statement::skipArguments(std::size_t count)
{
    for (; count > 0 && hasArgument(); --count)
        ++m_next;
}

void Statement::skipBlock()
{
    for (int open = 0; !atEnd() && (open > 0 || m_words[m_next].is("{"));) {
        const Token& word = m_words[m_next++];
        open += word.is("{") ? 1 : word.is("}") ? -1 : 0;
        if (open == 0)
            return;
    }
}

static std::size_t lengthOfStatement(std::span<const Token> words, const SourceTree& tree)
{
    std::vector<const Token*> open;
    std::size_t length = 1;
    for (; length < words.size(); ++length) {
        const Token& word = words[length];
        if (word.is("{"))
            open.push_back(&word);
        else if (open.empty() && (word.startsLine || word.isCommand() || word.is("}")))
            break;
        else if (word.is("}"))
            open.pop_back();
    }
    if (!open.empty())
        tree.fail(open[0]->spot, "this brace is never closed. Add one, or copy the file again if it was cut short.");
    return length;
}

std::vector<Statement> splitIntoStatements(std::span<const Token> words, const SourceTree& tree)
{
    std::vector<Statement> statements;
    bool hasWarned = false;
    while (!words.empty()) {
        const std::size_t length = words[0].isCommand() ? lengthOfStatement(words, tree) : 1;
        if (words[0].isCommand())
            statements.emplace_back(words.first(length), tree);
        else if (!std::exchange(hasWarned, true))
            tree.warn(words[0].spot,
                      fmt::format("{} belongs to no command. Such words are passed over.", excerpt(words[0].text)));
        words = words.subspan(length);
    }
    return statements;
}

} // namespace tessera::qc
