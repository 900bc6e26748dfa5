#include "report.h"

#include "scene/failure.h"

#include <fmt/format.h>

#include <set>

namespace tessera::app {
namespace {

/// A name from a file must not start a new line or steer the terminal.
std::string oneLine(std::string text)
{
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
    return text;
}

/// Not every message starts with the file that it is about.
std::string about(const std::string& input, const Diagnostic& diagnostic)
{
    const std::string text = ui::withFlags(diagnostic);
    return oneLine(text.starts_with(input) ? text : input + ": " + text);
}

} // namespace

nlohmann::ordered_json fieldsOf(const Diagnostic& diagnostic, const char* textField)
{
    nlohmann::ordered_json fields = {{textField, ui::withFlags(diagnostic)}, {"code", nameOf(diagnostic.code())}};
    if (!diagnostic.options().empty())
        fields["option"] = "--" + nameOf(diagnostic.options()[0]);
    if (!diagnostic.path().empty())
        fields["path"] = diagnostic.path().string();
    return fields;
}

std::string jsonText(const nlohmann::ordered_json& object)
{
    return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void Report::announce(const std::string& line) const
{
    if (m_style == Style::Text)
        fmt::print(stderr, "{}\n", line);
}

void Report::noteInputs(const std::vector<std::string>& paths)
{
    std::set<std::string> known(inputs.begin(), inputs.end());
    std::ranges::copy_if(paths, std::back_inserter(inputs),
                         [&](const std::string& path) { return known.insert(path).second; });
}

void Report::printWarnings(const std::string& input) const
{
    for (const Diagnostic& warning : warnings)
        fmt::print(stderr, "tessera: warning: {}\n", about(input, warning));
}

nlohmann::ordered_json Report::toJson() const
{
    nlohmann::ordered_json object = fields;
    object["inputs"] = inputs;
    object["files"] = files;
    object["warnings"] = nlohmann::ordered_json::array();
    object["diagnostics"] = nlohmann::ordered_json::array();
    for (const Diagnostic& warning : warnings) {
        object["warnings"].push_back(ui::withFlags(warning));
        object["diagnostics"].push_back(fieldsOf(warning, "text"));
    }
    object["ms"] = m_milliseconds;
    return object;
}

void Report::addPart(const std::string& input, const Report& part, const std::optional<Diagnostic>& error)
{
    nlohmann::ordered_json result = {{"input", input}};
    if (error) {
        failed = true;
        result.update(fieldsOf(*error, "error"));
        fmt::print(stderr, "tessera: {}\n", about(input, *error));
    } else if (m_style == Style::Json) {
        part.printWarnings(input);
        result.update(part.toJson());
        for (const char* total : {"triangles", "vertices"})
            fields[total] = fields[total].get<std::uint64_t>() + part.fields[total].get<std::uint64_t>();

        for (const auto& [phase, milliseconds] : part.m_milliseconds)
            m_milliseconds[phase] += milliseconds;
    } else {
        if (m_style == Style::Text)
            fmt::print("{}\n", oneLine(input));
        std::fflush(stdout);
        part.printResult(input);
        std::fflush(stdout);
    }
    if (!error) {
        inputs.insert(inputs.end(), part.inputs.begin(), part.inputs.end());
        files.insert(files.end(), part.files.begin(), part.files.end());
        m_filesPrinted = files.size();
    }
    fields["results"].push_back(std::move(result));
}

void Report::printResult(const std::string& input) const
{
    printWarnings(input);
    if (m_style == Style::Json) {
        fmt::print("{}\n", jsonText(toJson()));
    } else if (m_style == Style::Text) {
        for (const std::string& line : lines)
            fmt::print("{}\n", oneLine(line));
        if (countsFiles && files.size() > 1)
            fmt::print("Wrote {} and its {} file{}\n", oneLine(files[0]), files.size() - 1,
                       files.size() > 2 ? "s" : "");
        for (std::size_t index = m_filesPrinted; index < files.size() && !(countsFiles && files.size() > 1); ++index)
            fmt::print("Wrote {}\n", oneLine(files[index]));
    }
}

void Report::printError(const Diagnostic& error) const
{
    fmt::print(stderr, "tessera: {}\n", oneLine(ui::withFlags(error)));
    if (m_style == Style::Json)
        fmt::print("{}\n", jsonText(fieldsOf(error, "error")));
}

std::string lengthWithShare(double length, double size)
{
    return length > 0 && size > 0 ? fmt::format("{:.3g} ({:.3g}% of the size)", length, 100 * length / size)
                                  : fmt::format("{:.3g}", length);
}

} // namespace tessera::app
