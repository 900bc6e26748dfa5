#include "formats/smd/qc/preprocessor.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"

#include <algorithm>
#include <utility>

namespace tessera::qc {
namespace {

// Far beyond what the compilers take. They end macros and includes that multiply.
constexpr std::size_t deepestNesting = 64;
constexpr std::size_t mostIncludes = 4096;
constexpr std::size_t mostWords = 2'000'000;
constexpr std::size_t mostText = 64 << 20;
constexpr std::size_t longestWord = 4096;

/// By name, in lower case.
using Values = std::map<std::string, Token>;

struct Macro {
    std::vector<std::string> parameters;
    std::vector<Token> body;
};

/// A file or a macro that is being read.
struct Frame {
    std::span<const Token> rest;
    Values arguments;

    const Token& take() { return std::exchange(rest, rest.subspan(1)).front(); }
    [[nodiscard]] bool goesOnInLine() const
    {
        return !rest.empty() && !rest[0].startsLine && !rest[0].is(continuation);
    }
};

class Preprocessor {
public:
    explicit Preprocessor(SourceTree& tree) : m_tree(tree) {}

    std::vector<Token> run()
    {
        m_open.push_back(0);
        expand({m_files[0] = tokenize(m_tree.script(), 0)});
        return std::move(m_words);
    }

private:
    void expand(Frame frame)
    {
        while (!frame.rest.empty()) {
            Token word = substituted(frame.take(), frame);
            m_startsLine |= word.startsLine;
            const std::string command = word.isCommand() ? lowerCase(word.text.substr(1)) : "";
            if (command == "include") {
                include(argumentOf(word, frame));
            } else if (command == "definevariable" || command == "redefinevariable") {
                const std::string name = lowerCase(argumentOf(word, frame).text);
                m_variables[name] = argumentOf(word, frame);
            } else if (command == "definemacro") {
                defineMacro(argumentOf(word, frame), frame);
            } else if (const auto macro = m_macros.find(command); word.isCommand() && macro != m_macros.end()) {
                call(macro->second, word, frame);
            } else if (!word.is(continuation)) {
                m_braces += word.is("{") ? 1 : word.is("}") && m_braces > 0 ? -1 : 0;
                word.startsLine = std::exchange(m_startsLine, false);
                m_words.push_back(std::move(word));
            }
        }
    }

    void expandNested(const Token& cause, Frame frame)
    {
        if (++m_nesting > deepestNesting)
            m_tree.fail(cause.spot,
                        fmt::format("{} is nested more than 64 deep, so it probably uses itself. Break the cycle.",
                                    excerpt(cause.text)));
        expand(std::move(frame));
        --m_nesting;
    }

    Token argumentOf(const Token& command, Frame& frame)
    {
        if (!frame.goesOnInLine())
            m_tree.fail(command.spot,
                        fmt::format("the line ends before all that {} needs. Complete it.", excerpt(command.text)));
        return substituted(frame.take(), frame);
    }

    [[nodiscard]] const Token* valueOf(const std::string& name, const Frame& frame) const
    {
        for (const Values* values : {&frame.arguments, &m_variables}) {
            if (const auto found = values->find(lowerCase(name)); found != values->end())
                return &found->second;
        }
        return nullptr;
    }

    /// With each $name$ that has a value replaced.
    Token substituted(Token word, const Frame& frame)
    {
        const std::size_t given = word.text.size();
        for (std::size_t start = word.text.find('$'); start != std::string::npos && word.text.size() <= longestWord;) {
            const std::size_t end = word.text.find('$', start + 1);
            const Token* value =
                end == std::string::npos ? nullptr : valueOf(word.text.substr(start + 1, end - start - 1), frame);
            if (!value) {
                start = end;
                continue;
            }
            // A missing file is then reported where the macro was called with it.
            if (word.spot.isInMacro && end - start + 1 == given)
                word.spot = {value->spot.file, value->spot.line, 0, 0, true};
            word.text.replace(start, end - start + 1, value->text);
            start = word.text.find('$', start + value->text.size());
        }
        if (++m_steps % 4096 == 0)
            checkpoint(withoutProgress(m_tree.script().job), 0);
        if (m_steps > mostWords || (m_text += word.text.size()) > mostText || word.text.size() > longestWord)
            m_tree.fail(word.spot, "the script grows past 2 million words here, or a word past 4,096 bytes. Check its "
                                   "quotes, macros and variables.");
        return word;
    }

    /// The macro is the rest of the line, and each line that follows a mark.
    void defineMacro(const Token& name, Frame& frame)
    {
        Macro macro;
        while (frame.goesOnInLine())
            macro.parameters.push_back(lowerCase(frame.take().text));
        for (std::size_t line = name.spot.line; !frame.rest.empty() && frame.rest[0].spot.line == line;) {
            line += frame.rest[0].is(continuation) ? 1 : 0;
            macro.body.emplace_back(frame.take()).spot.isInMacro = true;
        }
        // It goes on in the line that calls it.
        if (macro.body.size() > 1)
            macro.body[1].startsLine = false;
        m_steps += macro.body.size();
        // As in the compiler, the first of a name counts. So none changes while it is read.
        m_macros.try_emplace(lowerCase(name.text), std::move(macro));
    }

    void call(const Macro& macro, const Token& name, Frame& frame)
    {
        Frame inner{macro.body};
        for (const std::string& parameter : macro.parameters)
            inner.arguments[parameter] = argumentOf(name, frame);
        expandNested(name, std::move(inner));
    }

    void include(const Token& name)
    {
        if (++m_includes > mostIncludes)
            throw LimitError(m_tree.pathOf(0).string() + ": the script passes the limit of 4,096 includes. Check for "
                                                         "files that include each other many times over.");
        // Valve's compilers look from the main script, and some others from the file that includes.
        std::optional<std::size_t> found = m_tree.find(name, "", "");
        found = found ? found : m_tree.find(name, m_tree.folderOf(name.spot.file), "");
        const std::size_t file = found ? *found : m_tree.require(name, "", "");
        if (std::ranges::count(m_open, file) > 0)
            m_tree.fail(name.spot, fmt::format("{} is included in itself. Break the cycle.", excerpt(name.text)));
        if (!m_files.contains(file))
            m_files[file] = m_tree.read(file, [&](const Input& input) { return tokenizeIncluded(input, file, name); });
        m_open.push_back(file);
        expandNested(name, {m_files[file]});
        m_open.pop_back();
    }

    /// An included file is copied, so a script must not pass any text off as one.
    [[nodiscard]] std::vector<Token> tokenizeIncluded(const Input& input, std::size_t file, const Token& name) const
    {
        std::vector<Token> words = tokenize(input, file);
        const std::string extension = lowerExtension(std::filesystem::canonical(input.path));
        const auto startsACommand = [](const Token& word) { return word.startsLine && word.isCommand(); };
        const bool isScript = extension == ".qc" || extension == ".qci"
                                  ? m_braces > 0 || words.empty() || std::ranges::any_of(words, startsACommand)
                                  : !words.empty() && startsACommand(words[0]);
        if (!isScript)
            m_tree.fail(name.spot,
                        fmt::format("{} is no QC script, as it has no commands. Check the name.", excerpt(name.text)));
        return words;
    }

    SourceTree& m_tree;
    std::map<std::size_t, std::vector<Token>> m_files;
    std::vector<std::size_t> m_open;
    std::map<std::string, Macro> m_macros;
    Values m_variables;
    std::vector<Token> m_words;
    /// Whether a line has started since the last of those.
    bool m_startsLine = true;
    int m_braces = 0;
    std::size_t m_nesting = 0;
    std::size_t m_includes = 0;
    std::size_t m_steps = 0;
    std::size_t m_text = 0;
};

} // namespace

std::vector<Token> preprocess(SourceTree& tree)
{
    return Preprocessor(tree).run();
}

} // namespace tessera::qc
