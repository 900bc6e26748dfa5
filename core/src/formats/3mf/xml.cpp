#include "formats/3mf/xml.h"

#include "base/text.h"
#include "formats/io/parse_number.h"

#include <expat.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace tessera::threemf {
namespace {

constexpr char afterSpace = ' ';

std::uint64_t currentLine(XML_Parser expat)
{
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
    return XML_GetCurrentLineNumber64(expat);
#else
    return XML_GetCurrentLineNumber(expat);
#endif
}

std::pair<std::string_view, std::string_view> splitName(std::string_view qualified)
{
    const std::size_t gap = qualified.rfind(afterSpace);
    if (gap == qualified.npos)
        return {{}, qualified};
    return {qualified.substr(0, gap), qualified.substr(gap + 1)};
}

/// Takes a number off the front of `text`, with any space after it.
template <class Number>
bool takeNumber(std::string_view& text, Number& value)
{
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    const auto [end, error] = parseNumber(text.data(), text.data() + text.size(), value);
    text.remove_prefix(std::size_t(end - text.data()));
    const bool hasEnded = text.empty() || text[0] == ' ';
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return error == std::errc() && hasEnded && std::abs(double(value)) <= FLT_MAX;
}

/// No exception may pass through Expat, so one is kept until it has returned.
struct XmlParser {
    static void onElement(void* state, const char* name, const char** attributes)
    {
        XmlParser& parser = *static_cast<XmlParser*>(state);
        parser.guarded([&] {
            Element element(name, attributes, parser.input, parser.place);
            element.tag = parser.currentBytes();
            int offset = 0;
            const char* text = XML_GetInputContext(parser.expat, &offset, nullptr);
            element.tag.isEmptyElement =
                text && text[std::size_t(offset) + (element.tag.end - element.tag.begin) - 2] == '/';
            parser.visit(element, parser.prefixes);
        });
    }

    static void onEnd(void* state, const char* name)
    {
        XmlParser& parser = *static_cast<XmlParser*>(state);
        parser.guarded([&] { parser.leave(splitName(name).second, parser.currentBytes().end); });
    }

    [[nodiscard]] ByteRange currentBytes() const
    {
        const auto begin = std::size_t(XML_GetCurrentByteIndex(expat));
        return {begin, begin + std::size_t(XML_GetCurrentByteCount(expat))};
    }

    static void onNamespace(void* state, const char* prefix, const char* space)
    {
        XmlParser& parser = *static_cast<XmlParser*>(state);
        parser.guarded([&] { parser.prefixes[prefix ? prefix : ""] = space ? space : ""; });
    }

    static void onDocumentType(void* state, const char*, const char*, const char*, int)
    {
        XmlParser& parser = *static_cast<XmlParser*>(state);
        parser.guarded([&] { parser.input.fail(parser.place(), "3MF allows no DOCTYPE. Export the file again."); });
    }

    template <class Step>
    void guarded(const Step& step)
    {
        try {
            if (!failure)
                step();
        } catch (...) {
            failure = std::current_exception();
            XML_StopParser(expat, XML_FALSE);
        }
    }

    void feed(std::string_view bytes, bool isLast) const
    {
        const XML_Status status = XML_Parse(expat, bytes.data(), int(bytes.size()), isLast ? 1 : 0);
        if (failure)
            std::rethrow_exception(failure);
        if (status != XML_STATUS_OK)
            input.fail(place(), fmt::format("this is not XML ({}). Export the file again.",
                                            XML_ErrorString(XML_GetErrorCode(expat))));
    }

    XML_Parser expat;
    const Input& input;
    const std::function<void(const Element&, const Prefixes&)>& visit;
    const std::function<void(std::string_view, std::size_t)>& leave;
    std::function<std::string()> place;
    Prefixes prefixes;
    std::exception_ptr failure;
};

} // namespace

Element::Element(const char* qualifiedName, const char** attributes, const Input& input,
                 const std::function<std::string()>& place)
    : m_attributes(attributes), m_input(input), m_place(place)
{
    std::tie(space, name) = splitName(qualifiedName);
}

std::optional<std::string_view> Element::find(std::string_view attribute, std::string_view itsSpace) const
{
    for (const char** pair = m_attributes; *pair; pair += 2) {
        if (itsSpace.empty() ? pair[0] == attribute : splitName(pair[0]) == std::pair(itsSpace, attribute))
            return pair[1];
    }
    return std::nullopt;
}

void Element::forEachAttribute(
    const std::function<void(std::string_view, std::string_view, std::string_view)>& visit) const
{
    for (const char** pair = m_attributes; *pair; pair += 2) {
        const auto [itsSpace, itsName] = splitName(pair[0]);
        visit(itsSpace, itsName, pair[1]);
    }
}

std::string_view Element::text(std::string_view attribute) const
{
    const std::optional<std::string_view> found = find(attribute);
    if (!found)
        fail(fmt::format("<{}> lacks {}.", name, attribute));
    return *found;
}

void Element::numbers(std::string_view attribute, std::span<double> values) const
{
    std::string_view rest = text(attribute);
    if (!std::ranges::all_of(values, [&](double& value) { return takeNumber(rest, value); }) || !rest.empty())
        refuse(attribute, values.size() == 1 ? "a finite number with a decimal point"
                                             : fmt::format("{} finite numbers", values.size()));
}

float Element::number(std::string_view attribute) const
{
    double value = 0;
    numbers(attribute, {&value, 1});
    return float(value);
}

std::optional<std::uint32_t> Element::findIndex(std::string_view attribute) const
{
    std::string_view rest = find(attribute).value_or("");
    std::uint32_t value = 0;
    return takeNumber(rest, value) && rest.empty() && value <= INT32_MAX ? std::optional(value) : std::nullopt;
}

std::uint32_t Element::index(std::string_view attribute) const
{
    const std::optional<std::uint32_t> found = findIndex(attribute);
    if (!found)
        refuse(attribute, "an index");
    return *found;
}

std::uint32_t Element::indexOr(std::string_view attribute, std::uint32_t otherwise) const
{
    return find(attribute) ? findIndex(attribute).value_or(INT32_MAX) : otherwise;
}

void Element::fail(std::string_view cause) const
{
    m_input.fail(m_place(), fmt::format("{} Export the file again.", cause));
}

void Element::refuse(std::string_view attribute, std::string_view what) const
{
    fail(fmt::format("the {} of <{}> should be {}, but is {}.", attribute, name, what, excerpt(text(attribute))));
}

void parseXml(const Input& input, const Package& package, const std::string& part,
              const std::function<void(const Element&, const Prefixes&)>& visit,
              const std::function<void(std::string_view, std::size_t)>& leave)
{
    const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> expat(XML_ParserCreateNS(nullptr, afterSpace),
                                                                             XML_ParserFree);
    if (!expat)
        throw std::bad_alloc();
    const auto place = [&] { return fmt::format("line {} of {}", currentLine(expat.get()), excerpt(part)); };
    XmlParser parser{expat.get(), input, visit, leave, place};
    XML_SetUserData(expat.get(), &parser);
    XML_SetStartElementHandler(expat.get(), XmlParser::onElement);
    if (leave)
        XML_SetEndElementHandler(expat.get(), XmlParser::onEnd);
    XML_SetStartNamespaceDeclHandler(expat.get(), XmlParser::onNamespace);
    XML_SetStartDoctypeDeclHandler(expat.get(), XmlParser::onDocumentType);
    if (!package.stream(part, [&](std::string_view bytes) { parser.feed(bytes, false); }))
        input.fail("", fmt::format("its archive lacks the part {}. Export the file again.", excerpt(part)));
    parser.feed({}, true);
}

std::string escapeForXml(std::string_view name)
{
    // XML allows neither control characters nor U+FFFE and U+FFFF.
    constexpr std::pair<std::string_view, std::string_view> replacements[] = {{"&", "&amp;"},
                                                                              {"<", "&lt;"},
                                                                              {">", "&gt;"},
                                                                              {"\"", "&quot;"},
                                                                              {"\xef\xbf\xbe", "\xef\xbf\xbd"},
                                                                              {"\xef\xbf\xbf", "\xef\xbf\xbd"}};
    std::string text = escapeInvalidUtf8(singleLine(name));
    for (const auto& [from, to] : replacements) {
        for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
            text.replace(at, from.size(), to);
    }
    return text;
}

} // namespace tessera::threemf
