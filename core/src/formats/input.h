#pragma once

#include <tessera/formats.h>

#include <fmt/format.h>

#include <map>

namespace tessera {

/// One call of readModel(): the file, those that it refers to, and the warnings.
class Input {
public:
    Input(std::filesystem::path file, std::string contents, const ReadOptions& readOptions, const JobControl& control);

    /// `place` may be empty. Throws FileError.
    [[noreturn]] void fail(std::string_view place, std::string_view cause) const;
    void warn(const std::string& message);
    /// Throws LimitError once the triangles read pass the limit.
    void countTriangles(std::size_t more);

    /// The local file that a name in this one means: as it is written, or else by its last part beside this file,
    /// in any letter case. Names made on Windows are understood.
    [[nodiscard]] std::optional<std::filesystem::path> findFile(std::string_view name);
    /// Nothing unless findFile() finds it and it decodes as an image.
    [[nodiscard]] std::optional<EncodedImage> findImage(std::string_view name);

    const std::filesystem::path path;
    std::string bytes;
    const ReadOptions& options;
    const JobControl& job;
    ReadResult result;
    /// Set by a reader that keeps more of the file than a Model holds.
    std::shared_ptr<ModelSource> source;
    /// Every other file that has been found.
    std::vector<std::filesystem::path> companions;

private:
    std::filesystem::path inAnyCase(const std::filesystem::path& folder, const std::filesystem::path& name);

    std::uint64_t m_triangles = 0;
    /// What each folder holds, by lower-case name.
    std::map<std::filesystem::path, std::map<std::string, std::filesystem::path>> m_folders;
};

/// Part of a file, made safe and short enough to quote in a message.
std::string excerpt(std::string_view text);

} // namespace tessera
