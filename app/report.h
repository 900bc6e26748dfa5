#pragma once

#include <tessera/diagnostic.h>

#include <nlohmann/json.hpp>

#include <chrono>
#include <optional>

namespace tessera::app {

struct Caller;

/// What a command has to say, as text or as one JSON object.
class Report {
public:
    enum class Style { Text, Quiet, Json };
    explicit Report(Style style) : m_style(style) {}

    /// Who runs the command, if that is not the terminal.
    Caller* caller = nullptr;

    /// Lines for people. JSON readers get `fields` instead.
    std::vector<std::string> lines;
    nlohmann::ordered_json fields = {{"triangles", 0}, {"vertices", 0}};
    std::vector<std::string> inputs;
    std::vector<std::string> files;
    Diagnostics warnings;

    /// People are told only the first of the files, and how many go with it.
    bool countsFiles = false;
    /// Some of the work failed, which has been said already.
    bool failed = false;

    /// Tells people something at once, before slow work.
    void announce(const std::string& line) const;

    /// Adds those that it lacks to `inputs`.
    void noteInputs(const std::vector<std::string>& paths);

    /// A report in the same style, for one file of a batch.
    [[nodiscard]] Report forPart() const { return Report(m_style); }
    /// Prints such a report at once, or keeps it for the field `results`. There is no `error` if it succeeded.
    void addPart(const std::string& input, const Report& part, const std::optional<Diagnostic>& error);

    /// Runs `work` and adds its time to the field ms.PHASE.
    template <class Work>
    auto timed(const char* phase, const Work& work)
    {
        const Stopwatch stopwatch{m_milliseconds[phase]};
        return work();
    }
    void setMilliseconds(const char* phase, double milliseconds) { m_milliseconds[phase] = milliseconds; }

    [[nodiscard]] nlohmann::ordered_json toJson() const;

    /// Each names the model of a batch that it is about.
    void printWarnings(const std::string& input = {}) const;
    void printResult(const std::string& input = {}) const;
    void printError(const Diagnostic& error) const;

private:
    struct Stopwatch {
        double& total;
        std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
        ~Stopwatch()
        {
            total += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
        }
    };

    Style m_style;
    /// By the parts of a batch.
    std::size_t m_filesPrinted = 0;
    std::map<std::string, double> m_milliseconds;
};

/// As `--json` gives a warning or an error, with its text under the name `textField`.
nlohmann::ordered_json fieldsOf(const Diagnostic& diagnostic, const char* textField);

/// On one line. Bytes of names that are not UTF-8 are replaced.
std::string jsonText(const nlohmann::ordered_json& object);

/// "0.012 (0.4% of the size)".
std::string lengthWithShare(double length, double size);

} // namespace tessera::app
