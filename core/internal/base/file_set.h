#pragma once

#include "base/files.h"

#include <tessera/formats.h>

#include <list>
#include <map>
#include <set>

namespace tessera::inline base {

/// "dir/land_LOD1.glb" for "dir/land.glb" and "_LOD1". An empty path stays empty.
inline std::filesystem::path withSuffix(std::filesystem::path path, const std::string& suffix)
{
    return path.empty() ? path
                        : path.replace_filename(os::pathOf(path.stem().string() + suffix + path.extension().string()));
}

inline std::filesystem::path pathOfLevel(const std::filesystem::path& path, std::size_t level)
{
    return withSuffix(path, "_LOD" + std::to_string(level));
}

/// What writing the model in that format multiplies its lengths by, with that WriteOptions::scale.
double lengthFactor(const Model& model, const FileFormat& format, std::optional<double> scale);

/// Existing files, which it knows again under any name or link. It serves as WriteOptions::isInUse.
class KnownFiles {
public:
    KnownFiles() = default;
    template <class Paths>
    explicit KnownFiles(const Paths& paths)
    {
        add(paths);
    }

    template <class Paths>
    void add(const Paths& paths)
    {
        for (const auto& path : paths) {
            if (const std::optional<os::FileId> id = os::fileId(path))
                m_ids.insert(*id);
        }
    }

    bool operator()(const std::filesystem::path& path) const
    {
        const std::optional<os::FileId> id = os::fileId(path);
        return id && m_ids.contains(*id);
    }

private:
    std::set<os::FileId> m_ids;
};

/// The files of one job, which appear together or not at all. Everything that Tessera writes goes through one.
///
/// - A file that is in use is never replaced.
/// - The output that the user named is replaced. In a chain, a set of tiles or a clip, the first file stands for it.
/// - Any other file is replaced only along with that one, or if WriteOptions::mayReplace agrees.
/// - A file that has its new bytes already is left alone.
///
/// Every member but the destructor throws FileError.
class FileSet {
public:
    /// Of the options, only `mayReplace`, `isInUse` and `keepsExisting` apply.
    explicit FileSet(WriteOptions options) : m_options(std::move(options)) {}
    FileSet(const FileSet&) = delete;
    FileSet& operator=(const FileSet&) = delete;
    ~FileSet();

    /// Adds to the files that are in use.
    void protect(const std::vector<std::filesystem::path>& files) { m_protected.add(files); }
    [[nodiscard]] bool isInUse(const std::filesystem::path& path) const;
    void requireNotInUse(const std::filesystem::path& path) const;

    /// A file that the user has named, by itself or by a pattern.
    AtomicFile& addNamed(const std::filesystem::path& path);
    /// The named output, where that is the very model that is being written. It is in use, and is replaced all the
    /// same.
    AtomicFile& addOverItself(const std::filesystem::path& path);
    /// For such a file: something would be lost, so it too is replaced only if WriteOptions::mayReplace agrees.
    void noteLoss(const std::string& warning) { m_loss = m_loss.empty() ? warning : m_loss; }
    /// A file that goes with a named one.
    AtomicFile& add(const std::filesystem::path& path);

    /// addNamed() for bytes that are ready. The file is closed, and refused at once if commit() would refuse it.
    void putNamed(const std::filesystem::path& path, std::string_view bytes);

    /// add() for bytes that are ready. It does nothing if hasOrWillHave(), even for a file that is in use.
    void put(const std::filesystem::path& path, std::string_view bytes);

    /// Whether it has been added, in any letter case.
    [[nodiscard]] bool has(const std::filesystem::path& path) const { return m_added.contains(keyOf(path)); }
    /// Whether put() has given the file these bytes, or it has not been added and has them on the disk.
    [[nodiscard]] bool hasOrWillHave(const std::filesystem::path& path, std::string_view bytes) const;

    /// Makes a folder, which is removed again unless files come to lie in it.
    void makeFolder(const std::filesystem::path& folder);

    /// Throws Cancelled if the job has been stopped, or WriteOptions::mayReplace says no.
    void commit(const JobControl& job = {});

private:
    static std::string keyOf(const std::filesystem::path& path);
    [[nodiscard]] bool needsConsent(const AtomicFile& file) const;
    [[noreturn]] void refuse(const std::vector<std::filesystem::path>& inTheWay) const;

    WriteOptions m_options;
    KnownFiles m_protected;
    std::list<AtomicFile> m_files;
    /// For each file that has been added: where the bytes that put() gave it lie, if it did.
    std::map<std::string, std::filesystem::path> m_added;
    std::vector<std::filesystem::path> m_madeFolders;
    AtomicFile* m_firstNamed = nullptr;
    bool m_isOverItself = false;
    std::string m_loss;
};

/// A set of one named file.
void writeFile(const std::filesystem::path& path, std::string_view bytes, const WriteOptions& options = {});

/// writeModel() as a part of a set, which the caller commits. It is in Tessera::formats.
WriteReport addModel(FileSet& files, const Model& model, const std::filesystem::path& path, const WriteOptions& options,
                     const JobControl& job);

/// The same for a set of one model, which may be written over the file that it was read from.
WriteReport addOnlyModel(FileSet& files, const Model& model, const std::filesystem::path& path,
                         const WriteOptions& options, const JobControl& job);

} // namespace tessera::inline base
