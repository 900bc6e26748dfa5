#pragma once

#include "formats/io/file_finder.h"

#include <tessera/formats.h>

#include <fmt/format.h>

#include <map>
#include <set>

namespace tessera::inline formats {

/// One call of readModel(): the file, those that it refers to, and the warnings.
class Input {
public:
    Input(std::filesystem::path file, Buffer<char> all, const ReadOptions& readOptions, const JobControl& control);
    /// Reads a file that another refers to, or that was given with it. Its warnings go to that one's result.
    Input(const std::filesystem::path& file, Input& main);

    /// `place` may be empty. Throws FileError.
    [[noreturn]] void fail(std::string_view place, std::string_view cause) const;
    /// Says that something of the file is lost or changed.
    void warn(const std::string& message, DiagnosticCode code = DiagnosticCode::InputLoss);
    /// A warning of something that is no loss.
    void advise(const std::string& message, DiagnosticCode code = DiagnosticCode::InputNotice);
    /// For a reader that has parsed all of them. Memory that is used again is much quicker than fresh memory.
    void dropBytes()
    {
        contents = {};
        bytes = {};
    }
    /// Throws LimitError once the triangles read pass the limit.
    void countTriangles(std::size_t more);

    /// FileFinder::find() for a name in this file.
    [[nodiscard]] std::optional<std::filesystem::path> findFile(std::string_view name, FileFinder::Trust trust);

    struct FoundImage {
        SharedImageFile image;
        /// Why there is none, as in "is a Git LFS pointer"; empty if there is no such file.
        std::string fault;
        std::filesystem::path file;

        [[nodiscard]] std::string cause() const { return fault.empty() ? "is missing" : fault; }
        [[nodiscard]] DiagnosticCode code() const
        {
            return fault.empty() ? DiagnosticCode::MissingFile : DiagnosticCode::InputLoss;
        }
    };
    [[nodiscard]] FoundImage findImage(std::string_view name);
    /// The same for a file that has been found.
    [[nodiscard]] FoundImage readImage(const std::filesystem::path& file);

    const std::filesystem::path path;
    /// A reader may take these over, to keep what `bytes` shows.
    Buffer<char> contents;
    std::string_view bytes;
    const ReadOptions& options;
    const JobControl job;
    ReadResult result;
    /// The first line that warn() gave, here or for a file that was read with this.
    std::string firstLoss;
    /// Those of ReadOptions::animations whose SMD files the reader has added itself.
    std::set<std::filesystem::path> addedAnimations;
    /// Set by a reader that keeps more of the file than a Model holds.
    std::shared_ptr<ModelSource> source;
    const std::shared_ptr<FileFinder> finder;

private:
    Input* m_main = this;
    std::uint64_t m_triangles = 0;
    std::set<std::string> m_warned;
};

/// Part of a file, made safe and short enough to quote in a message.
std::string excerpt(std::string_view text);

} // namespace tessera::inline formats
