#pragma once

#include "formats/smd/qc/source_tree.h"

namespace tessera::qc {

/// A command with its arguments and its blocks, to be read word by word. What is not as expected throws FileError.
class Statement {
public:
    Statement(std::span<const Token> words, const SourceTree& tree) : m_words(words), m_tree(&tree) {}

    [[nodiscard]] const Token& command() const { return m_words[0]; }
    [[nodiscard]] const Token& lastWord() const { return m_words.back(); }

    [[nodiscard]] bool atEnd() const { return m_next == m_words.size(); }
    /// Whether a word that is no brace follows in the same line.
    [[nodiscard]] bool hasArgument() const;
    /// How many braces are open.
    [[nodiscard]] int depth() const { return m_depth; }
    /// The next word, in lower case.
    [[nodiscard]] std::string peek() const;

    /// The next word but for braces, or null at the end.
    const Token* next();
    const Token& argument(std::string_view what);
    double number(std::string_view what);
    int integer(std::string_view what) { return int(number(what)); }
    /// As many as there are, up to that number.
    void skipArguments(std::size_t count = SIZE_MAX);
    void skipBlock();

private:
    std::span<const Token> m_words;
    const SourceTree* m_tree;
    std::size_t m_next = 1;
    int m_depth = 0;
};

/// Words that belong to no command are left out with a warning, as GoldSrc's compiler passes over them.
std::vector<Statement> splitIntoStatements(std::span<const Token> words, const SourceTree& tree);

/// As the compilers read it: whatever follows the number is ignored.
std::optional<double> numberIn(std::string_view word);

} // namespace tessera::qc
