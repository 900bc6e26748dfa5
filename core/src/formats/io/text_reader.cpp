#include "formats/io/text_reader.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/io/parse_number.h"

#include <tessera/error.h>

#include <algorithm>
#include <cfloat>
#include <utility>

namespace tessera::inline formats {
namespace {

bool hasDecimalComma(std::string_view field)
{
    const std::size_t comma = field.find(',');
    return comma != field.npos && comma > 0 && comma + 1 < field.size() &&
           field.find_first_not_of("0123456789+-eE,") == field.npos;
}

bool isNonFinite(std::string_view field)
{
    const std::string lower = lowerCase(field);
    return lower.find("nan") <= 1 || lower.find("inf") <= 1 || lower.find(".#") != lower.npos;
}

} // namespace

TextReader::TextReader(const Input& input, const Syntax& syntax) : m_input(&input), m_syntax(syntax)
{
    std::string_view text = input.bytes;
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        input.fail("", "the file is UTF-16 text, which this format does not allow. Save it as UTF-8.");
    if (text.starts_with("\xef\xbb\xbf"))
        text.remove_prefix(3);
    if (text.ends_with('\x1a') && text.size() > 1 && isSpace(text[text.size() - 2]))
        text.remove_suffix(1); // MS-DOS's end of file
    if (text.find('\n') == text.npos)
        m_lineEnd = '\r';
    m_start = m_at = m_end = m_next = text.data();
    m_nextReport = m_start + std::min(bytesInAChunk, text.size());
    m_fileEnd = text.data() + text.size();
}

TextReader TextReader::from(const char* place) const
{
    TextReader reader = *this;
    reader.m_nextReport = nullptr;
    if (place <= m_next)
        return reader;
    const std::string_view whole = m_input->bytes;
    std::size_t end = whole.find(m_lineEnd, std::size_t(place - 1 - whole.data()));
    while (m_syntax.continuations && end != whole.npos) {
        const std::size_t last = whole.substr(0, end).find_last_not_of(m_lineEnd == '\n' ? " \t\r\v\f" : " \t\v\f");
        if (last == whole.npos || whole[last] != '\\')
            break;
        end = whole.find(m_lineEnd, end + 1);
    }
    reader.m_start = reader.m_at = reader.m_end = reader.m_next =
        end == whole.npos ? m_fileEnd : std::min(whole.data() + end + 1, m_fileEnd);
    return reader;
}

std::size_t TextReader::lineAt(const char* place) const
{
    return std::size_t(std::count(m_input->bytes.data(), place, m_lineEnd)) + 1;
}

void TextReader::advanceLine()
{
    m_start = m_at = m_next;
    m_end = m_at + std::min(remainder().find(m_lineEnd), remainder().size());
    m_next = m_end == m_fileEnd ? m_end : m_end + 1;
    if (m_nextReport && m_next > m_nextReport) {
        m_nextReport = m_next + std::min(bytesInAChunk, remainder().size());
        checkpoint(m_input->job, 1 - double(remainder().size()) / double(m_input->bytes.size()));
    }
}

bool TextReader::followContinuation()
{
    if (!m_syntax.continuations || !std::all_of(m_at + 1, m_end, isSpace))
        return false;
    advanceLine();
    return true;
}

bool TextReader::nextLineOrComment()
{
    while (m_next != m_fileEnd) {
        advanceLine();
        skipSpace();
        if (m_at != m_end)
            return true;
    }
    m_at = m_end;
    return false;
}

bool TextReader::nextLine()
{
    while (nextLineOrComment()) {
        if (!atEnd())
            return true;
    }
    return false;
}

void TextReader::requireLine(std::string_view what)
{
    if (!nextLine())
        fail(fmt::format("the file ends in the middle of {}. It was cut short; export or copy it again.", what));
}

void TextReader::requireEnd()
{
    if (!atEnd())
        refuse(word(), "the end of the line");
}

std::string_view TextReader::name()
{
    if (atEnd() || *m_at != '"')
        return word();
    const char* start = m_at + 1;
    const char* close = std::find(start, m_end, '"');
    if (close == m_end)
        fail("a name has no closing quote. Add one.");
    m_at = close + 1;
    return {start, close};
}

std::string_view TextReader::rest()
{
    skipSpace();
    std::string_view text(m_at, m_end);
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    m_at = m_end;
    return text;
}

template <class Number>
Number TextReader::parse(std::string_view what)
{
    skipSpace();
    Number value{};
    const auto [end, error] = parseNumber(m_at != m_end && *m_at == '+' ? m_at + 1 : m_at, m_end, value);
    const char* start = std::exchange(m_at, end);
    // A comment may touch a number, but "1.#QNAN" is how Microsoft's library prints one that is none.
    const bool ended = error == std::errc() && (end == m_end || isSpace(*end) || (end[-1] != '.' && atEnd()));
    if (!ended || !(std::abs(double(value)) <= FLT_MAX)) {
        m_at = start;
        refuse(word(), what);
    }
    return value;
}

double TextReader::real(std::string_view what)
{
    return parse<double>(what);
}

float TextReader::number(std::string_view what)
{
    return float(parse<double>(what));
}

glm::vec3 TextReader::vector(std::string_view what)
{
    const float x = number(what);
    const float y = number(what);
    return {x, y, number(what)};
}

bool TextReader::acceptNonFinite()
{
    skipSpace();
    // Nearly every field is a plain number, which its first characters tell.
    const std::string_view start(m_at, std::min(m_at + 4, m_end));
    const auto isTelling = [](char c) { return c > '9' || c == '#'; };
    if (std::ranges::none_of(start, isTelling) || !isNonFinite(TextReader(*this).word()))
        return false;
    word();
    return true;
}

double TextReader::realOrNan(std::string_view what)
{
    return acceptNonFinite() ? NAN : real(what);
}

glm::vec3 TextReader::direction(std::string_view what)
{
    glm::vec3 values(0);
    bool isFinite = true;
    for (int k = 0; k < 3; ++k) {
        if (acceptNonFinite())
            isFinite = false;
        else
            values[k] = number(what);
    }
    return isFinite ? values : glm::vec3(0);
}

std::int64_t TextReader::integer(std::string_view what)
{
    return parse<std::int64_t>(what);
}

void TextReader::failAt(const char* place, std::string_view cause) const
{
    throw FileError(fmt::format("{}:{}: {}", m_input->path.string(), lineAt(place), cause));
}

void TextReader::refuse(std::string_view field, std::string_view what) const
{
    if (field.empty()) {
        fail(fmt::format("expected {}, but the {}", what,
                         remainder().empty() ? "file ends. It was cut short; export or copy it again."
                                             : "line ends. Complete the line."));
    }
    if (hasDecimalComma(field))
        fail(fmt::format("{} has a decimal comma. Export the file with decimal points.", excerpt(field)));
    fail(fmt::format("expected {}, but found {}{}. Correct the line, or export the file again.", what, excerpt(field),
                     isNonFinite(field) ? ", which is not a finite number" : ""));
}

} // namespace tessera::inline formats
