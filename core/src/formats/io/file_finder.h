#pragma once

#include <tessera/formats.h>

#include <map>
#include <set>

namespace tessera::inline formats {

/// A name that may have been made on Windows, as a path that starts neither at the root nor on another machine.
std::filesystem::path relativePathOf(std::string_view name);

/// Finds the files that a model names, as far as the options allow them to be read, and remembers them.
class FileFinder {
public:
    enum class Trust {
        /// Its bytes are checked to be what they claim, so it may come from more folders.
        Checked,
        /// Its bytes go into the output as they are, so any file at all would do.
        Unchecked
    };

    /// Throws FileError if a texture path is no folder.
    FileFinder(const std::filesystem::path& model, const ReadOptions& options);

    /// What a name in the file `referrer` means. It is tried as it is written and then by its last part, beside that
    /// file and then in each texture path, in any letter case. Names made on Windows are understood.
    /// Throws OutsideFolderError if it is where it may not be read from.
    std::optional<std::filesystem::path> find(const std::filesystem::path& referrer, std::string_view name,
                                              Trust trust);

    /// The path below a folder, with each part in the letter case that it has there. It need not exist.
    std::filesystem::path resolve(std::filesystem::path folder, const std::filesystem::path& name);
    /// The last step of find(), for a caller with its own rules of where to look. `referrer` starts the message.
    [[nodiscard]] std::optional<std::filesystem::path> admit(const std::string& referrer,
                                                             const std::filesystem::path& file, Trust trust) const;

    // readFile() and readLargeFile(), which also add it to files().
    std::string read(const std::filesystem::path& path);
    Buffer<char> readLarge(const std::filesystem::path& path, const JobControl& job);

    /// Adds one that was read in another way to files().
    void remember(const std::filesystem::path& path);

    /// The model's own first.
    [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return m_files; }

private:
    [[nodiscard]] bool isAllowed(const std::filesystem::path& file, Trust trust) const;
    std::filesystem::path inAnyCase(const std::filesystem::path& folder, const std::filesystem::path& name);

    const ReadOptions& m_options;
    /// With links followed.
    std::filesystem::path m_modelFolder;
    std::vector<std::filesystem::path> m_files;
    std::set<std::filesystem::path> m_known;
    /// What each folder holds, by lower-case name.
    std::map<std::filesystem::path, std::map<std::string, std::filesystem::path>> m_folders;
};

} // namespace tessera::inline formats
