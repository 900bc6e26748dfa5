#pragma once

#include "formats/smd/qc/tokens.h"

namespace tessera::qc {

/// The files of a script, itself first.
struct Tree {
    struct File {
        /// As it was found.
        std::filesystem::path path;
        /// Where the script takes it to be: absolute, with no link followed below the script's folder.
        std::filesystem::path place;
        /// None until it has been parsed. Only those with bytes are copied.
        std::optional<std::string> bytes;
    };
    /// A word that would lead a copy of the script back to the original's files.
    struct Rewrite {
        Spot spot;
        std::string text;
    };

    /// "guard.qc:12".
    [[nodiscard]] std::string describe(const Spot& spot) const;

    std::vector<File> files;
    /// The script's folder, or as far above it as its names climb.
    std::filesystem::path root;
    std::vector<Rewrite> rewrites;
};

/// Finds what a script names, as a compiler on Windows would. Folders are relative to the script's own.
class SourceTree {
public:
    explicit SourceTree(Input& script);

    [[nodiscard]] std::filesystem::path folderNamedBy(const Token& name, const std::filesystem::path& base);
    /// The name may leave the extension out. Throws OutsideFolderError.
    [[nodiscard]] std::optional<std::size_t> find(const Token& name, const std::filesystem::path& folder,
                                                  std::string_view extension);
    /// The same, but one that is missing is an error.
    std::size_t require(const Token& name, const std::filesystem::path& folder, std::string_view extension);
    /// A file that was found otherwise, and the place that it is to have.
    std::size_t add(const std::filesystem::path& path, const std::filesystem::path& relative);

    /// Gives `parse` a file's Input, and if that does not throw, keeps its bytes for copying.
    template <class Parse>
    auto read(std::size_t file, const Parse& parse)
    {
        Input input(m_tree.files[file].path, m_script);
        auto parsed = parse(input);
        m_tree.files[file].bytes = input.bytes;
        return parsed;
    }

    [[nodiscard]] Input& script() const { return m_script; }
    [[nodiscard]] const std::filesystem::path& pathOf(std::size_t file) const { return m_tree.files[file].path; }
    [[nodiscard]] std::filesystem::path folderOf(std::size_t file) const;

    [[noreturn]] void fail(const Spot& spot, std::string_view cause) const;
    void warn(const Spot& spot, std::string_view message) const;

    Tree finish() { return std::move(m_tree); }

private:
    using Exists = std::function<bool(const std::filesystem::path&)>;

    [[nodiscard]] std::filesystem::path onDisk(const std::filesystem::path& relative) const;
    /// Nothing if it is absolute, and neither it nor any end of it is there.
    std::optional<std::filesystem::path> relativeName(const Token& name, const std::filesystem::path& base,
                                                      const Exists& exists);

    Input& m_script;
    /// The script's, with links followed.
    std::filesystem::path m_folder;
    Tree m_tree;
    std::map<std::filesystem::path, std::size_t> m_fileAt;
};

} // namespace tessera::qc
