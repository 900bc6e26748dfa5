#include "report.h"

#include <fmt/format.h>

namespace tessera::app {
namespace {

void printJson(const nlohmann::ordered_json& object)
{
    // Names in files are bytes, and not always UTF-8.
    fmt::print("{}\n", object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

/// A name from a file must not start a new line or steer the terminal.
std::string oneLine(std::string text)
{
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
    return text;
}

} // namespace

void Report::printWarnings() const
{
    for (const std::string& warning : warnings)
        fmt::print(stderr, "tessera: warning: {}\n", oneLine(warning));
}

void Report::printResult() const
{
    printWarnings();
    if (m_style == Style::Json) {
        nlohmann::ordered_json object = fields;
        object["files"] = files;
        object["warnings"] = warnings;
        object["ms"] = m_milliseconds;
        printJson(object);
    } else if (m_style == Style::Text) {
        for (const std::string& line : lines)
            fmt::print("{}\n", oneLine(line));
        for (const std::string& file : files)
            fmt::print("Wrote {}\n", oneLine(file));
    }
}

void Report::printError(const std::string& message) const
{
    fmt::print(stderr, "tessera: {}\n", oneLine(message));
    if (m_style == Style::Json)
        printJson({{"error", message}});
}

} // namespace tessera::app
