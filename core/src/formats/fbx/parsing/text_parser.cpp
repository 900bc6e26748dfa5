#include "base/parallel.h"
#include "formats/fbx/parsing/record.h"
#include "formats/io/parse_number.h"

namespace tessera::fbx {
namespace {

bool endsWord(char c)
{
    return std::uint8_t(c) <= ' ' || c == ',' || c == ':' || c == '{' || c == '}' || c == ';';
}

class TextParser {
public:
    explicit TextParser(const Input& input) : m_input(input), m_rest(input.bytes)
    {
        m_rest.remove_prefix(m_rest.starts_with("\xef\xbb\xbf") ? 3 : 0);
    }

    RecordTree parse()
    {
        RecordTree tree{.isText = true};
        // The header comes first, and an old version has another grammar after it.
        for (skipSpace(); !m_rest.empty() && (tree.version == 0 || tree.version >= 7000); skipSpace()) {
            const Record& record = tree.root.children.emplace_back(readRecord(0));
            if (record.name == "FBXHeaderExtension")
                tree.version = record["FBXVersion"].value().integer;
        }
        return tree;
    }

private:
    [[noreturn]] void fail(std::string_view cause) const
    {
        throw FileError(fmt::format("{}:{}: {}. Export or copy the file again.", m_input.path.string(),
                                    1 + std::count(m_input.bytes.data(), m_rest.data(), '\n'),
                                    m_rest.empty() ? "the file is cut short" : cause));
    }

    void skipSpace()
    {
        while (!m_rest.empty() && (std::uint8_t(m_rest[0]) <= ' ' || m_rest[0] == ';'))
            m_rest.remove_prefix(m_rest[0] == ';' ? std::min(m_rest.find_first_of("\r\n"), m_rest.size()) : 1);
    }

    bool accept(char mark)
    {
        skipSpace();
        const bool isThere = m_rest.starts_with(mark);
        m_rest.remove_prefix(isThere ? 1 : 0);
        return isThere;
    }

    std::string_view take(std::size_t count)
    {
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    /// Removes the mark too.
    std::string_view takeUpTo(char mark)
    {
        const std::string_view taken = take(m_rest.find(mark));
        if (!accept(mark))
            fail("");
        return taken;
    }

    [[nodiscard]] std::size_t wordLength() const
    {
        return std::size_t(std::ranges::find_if(m_rest, endsWord) - m_rest.begin());
    }

    /// As in "*3 { a: 1,2,3 }".
    Value readArray()
    {
        const std::optional<Value> count = takeNumber(m_rest);
        if (!count || count->integer < 0 || count->integer > UINT32_MAX || !accept('{'))
            fail("an array needs its length and then a brace");
        if (accept('a') && !accept(':'))
            fail("an array starts with 'a:'");
        // A brace in a comment does not end it.
        const char* const start = m_rest.data();
        std::string_view part = takeUpTo('}');
        while (part.substr(part.find_last_of("\r\n") + 1).find(';') != part.npos) {
            take(m_rest.find_first_of("\r\n"));
            part = takeUpTo('}');
        }
        return {.type = Value::Type::TextArray,
                .count = std::uint32_t(count->integer),
                .bytes = {start, part.data() + part.size()}};
    }

    /// Nothing at a brace or at the name of the next record.
    std::optional<Value> readValue()
    {
        if (accept('"'))
            return Value{.type = Value::Type::Text, .bytes = takeUpTo('"')};
        if (accept('*'))
            return readArray();
        const std::size_t length = wordLength();
        if (length == 0 || m_rest.substr(length).starts_with(':'))
            return std::nullopt;
        const std::string_view word = take(length);
        std::string_view afterNumber = word;
        const std::optional<Value> number = takeNumber(afterNumber);
        // A single letter stands for its code, which is how a binary file holds it.
        return number && afterNumber.empty()
                   ? *number
                   : Value{.type = Value::Type::Text, .integer = length == 1 ? word[0] : 0, .bytes = word};
    }

    Record readRecord(int depth)
    {
        if (++m_records % 4096 == 0)
            checkpoint(m_input.job, 0.2 - 0.2 * double(m_rest.size()) / double(m_input.bytes.size()));
        if (depth > deepestRecord)
            fail("records are nested more than 64 deep");
        Record record{take(wordLength())};
        if (record.name.empty() || !accept(':'))
            fail("a name and a colon must come here");
        do {
            if (const std::optional<Value> value = readValue())
                record.values.push_back(*value);
        } while (accept(','));
        if (accept('{')) {
            while (!accept('}'))
                record.children.push_back(readRecord(depth + 1));
        }
        return record;
    }

    const Input& m_input;
    std::string_view m_rest;
    std::size_t m_records = 0;
};

} // namespace

std::optional<Value> takeNumber(std::string_view& text)
{
    const char* const first = text.data() + (text.starts_with('+') ? 1 : 0);
    const char* const last = text.data() + text.size();
    Value value;
    auto [end, error] = parseNumber(first, last, value.real);
    if (end == first)
        return std::nullopt;
    // A double has lost the last digits of a long whole number.
    if (end - first < 16 || parseNumber(first, last, value.integer).ptr != end)
        value.integer = toInteger(value.real);
    // Microsoft's library prints "1.#INF" and "-1.#IND".
    if (end != last && *end == '#') {
        value.real = NAN;
        end = std::find_if(end, last, endsWord);
    }
    text.remove_prefix(std::size_t(end - text.data()));
    return value;
}

RecordTree parseText(const Input& input)
{
    return TextParser(input).parse();
}

} // namespace tessera::fbx
