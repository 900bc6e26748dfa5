#include "base/json.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera::inline base {
namespace {

/// Copying and writing a tree recurse. The parser's own callback would take quadratic time on long arrays.
bool isTooDeep(std::string_view text)
{
    int depth = 0;
    bool inString = false;
    for (std::size_t at = 0; at < text.size() && depth <= 128; ++at) {
        const char c = text[at];
        if (inString && c == '\\')
            ++at;
        else if (c == '"')
            inString = !inString;
        else if (!inString)
            depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    }
    return depth > 128;
}

} // namespace

nlohmann::json parseJson(std::string_view text, const std::filesystem::path& path)
{
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        throw FileError(path.string() + ": the file is UTF-16 text, which JSON does not allow. Save it as UTF-8.");
    if (isTooDeep(text))
        throw LimitError(path.string() + ": its JSON is nested deeper than the limit of 128. Export it again.");
    try {
        return nlohmann::json::parse(text);
    } catch (const nlohmann::json::parse_error& error) {
        const std::string_view before = text.substr(0, std::max<std::size_t>(error.byte, 1) - 1);
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find(" - ") == cause.npos ? 0 : cause.find(" - ") + 3);
        const std::size_t comma = before.find_last_not_of("0123456789");
        if (comma != before.npos && comma > 0 && before[comma] == ',' &&
            std::isdigit(static_cast<unsigned char>(before[comma - 1])) && cause.starts_with("unexpected number"))
            cause = "a number has a decimal comma in place of a point";
        throw FileError(fmt::format("{}:{}: this is not valid JSON ({}). {}", path.string(),
                                    std::ranges::count(before, '\n') + 1, cause.substr(0, cause.find("; last read")),
                                    error.byte > text.size() ? "It was cut short; save or copy it again."
                                                             : "Correct it, or save it again."));
    } catch (const nlohmann::json::out_of_range&) {
        throw FileError(path.string() +
                        ": a number in its JSON is too large to be finite. Correct it, or save it again.");
    }
}

} // namespace tessera::inline base
