#pragma once

#include "command.h"
#include "terminal.h"

#include <tessera/formats.h>

namespace tessera::app {

/// What the commands that make a mesh share: -o and the flags for how it is written, a job, and writing and reporting
/// the result.
class MeshOutput {
public:
    static std::vector<Option> options();

    /// Throws at once if the output is in no known format or cannot be created. The arguments must outlive it.
    explicit MeshOutput(const Arguments& arguments);

    /// Empty if nothing is to be written.
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    /// What the result is made for, which is that or a Caller's choice.
    [[nodiscard]] const std::filesystem::path& destination() const;

    /// From the flags, and the files that the report says were read.
    [[nodiscard]] WriteOptions writeOptions(const Report& report) const;

    static void reportSize(std::uint64_t triangles, std::uint64_t vertices, Report& report);

    /// Reports the model's size, and writes it if that was asked for.
    void finish(Model model, Report& report);

    /// Hands levels of detail to the Caller, if there is one.
    void keep(std::vector<Model> levels) const;

    TerminalJob job;

private:
    const Arguments& m_arguments;
    std::filesystem::path m_path;
};

} // namespace tessera::app
