#include "base/file_set.h"

#include "base/parallel.h"
#include "base/text.h"

#include <algorithm>
#include <cassert>

namespace tessera::inline base {

namespace fs = std::filesystem;

FileSet::~FileSet()
{
    m_files.clear();
    std::error_code notEmpty;
    for (auto folder = m_madeFolders.rbegin(); folder != m_madeFolders.rend(); ++folder)
        fs::remove(*folder, notEmpty);
}

bool FileSet::isInUse(const fs::path& path) const
{
    return m_protected(path) || (m_options.isInUse && m_options.isInUse(path));
}

void FileSet::requireNotInUse(const fs::path& path) const
{
    if (isInUse(path))
        throw FileError(path.string() +
                        ": this is a part of the input, and would be replaced. Write to another name or folder.");
}

AtomicFile& FileSet::add(const fs::path& path)
{
    requireNotInUse(path);
    if (!m_added.try_emplace(keyOf(path)).second)
        throw FileError(path.string() + ": two of the files to write have this name. Choose another output.");
    return m_files.emplace_back(path);
}

AtomicFile& FileSet::addNamed(const fs::path& path)
{
    AtomicFile& file = add(path);
    m_firstNamed = m_firstNamed ? m_firstNamed : &file;
    return file;
}

AtomicFile& FileSet::addOverItself(const fs::path& path)
{
    assert(!m_firstNamed);
    m_isOverItself = true;
    return *(m_firstNamed = &m_files.emplace_back(path));
}

void FileSet::putNamed(const fs::path& path, std::string_view bytes)
{
    AtomicFile& file = addNamed(path);
    file.write(bytes);
    file.close();
    if (!m_options.mayReplace && needsConsent(file))
        refuse({path});
}

void FileSet::put(const fs::path& path, std::string_view bytes)
{
    if (hasOrWillHave(path, bytes)) {
        m_added.try_emplace(keyOf(path), path);
        return;
    }
    AtomicFile& file = add(path);
    file.write(bytes);
    file.close();
    m_added[keyOf(path)] = file.temporary();
}

bool FileSet::hasOrWillHave(const fs::path& path, std::string_view bytes) const
{
    const auto added = m_added.find(keyOf(path));
    return hasBytes(added == m_added.end() ? path : added->second, bytes);
}

std::string FileSet::keyOf(const fs::path& path)
{
    return lowerCase(path.lexically_normal().string());
}

void FileSet::makeFolder(const fs::path& folder)
{
    // If it cannot be made, opening a file in it says why.
    if (std::error_code ignored; fs::create_directory(folder, ignored))
        m_madeFolders.push_back(folder);
}

bool FileSet::needsConsent(const AtomicFile& file) const
{
    if (!file.replaces() || file.changesNothing())
        return false;
    if (m_isOverItself)
        return &file != m_firstNamed || !m_loss.empty();
    return m_options.keepsExisting || !m_firstNamed->replaces();
}

void FileSet::refuse(const std::vector<fs::path>& inTheWay) const
{
    std::vector<std::string> names(inTheWay.size());
    std::ranges::transform(inTheWay, names.begin(), [](const fs::path& path) { return path.string(); });
    const std::string cause =
        m_isOverItself && !m_loss.empty()
            ? m_firstNamed->path().string() + ": writing it over itself would lose something: " + m_loss
            : listNames(names) + (names.size() > 1 ? " are" : " is") + " there already" +
                  (m_options.keepsExisting ? ", in a folder that holds the input" : "") + ", and would be replaced.";
    throw FileError(Diagnostic(DiagnosticCode::FileInTheWay, cause, inTheWay[0])
                        .withAdvice("Write somewhere else, or allow it with {}.", {OptionId::MayReplace}));
}

void FileSet::commit(const JobControl& job)
{
    assert(m_firstNamed || m_files.empty());
    std::vector<AtomicFile*> changed;
    std::vector<fs::path> inTheWay;
    for (AtomicFile& file : m_files) {
        checkpoint(withoutProgress(job), 1);
        file.close();
        if (!file.changesNothing())
            changed.push_back(&file);
        if (needsConsent(file))
            inTheWay.push_back(file.path());
    }
    if (!inTheWay.empty() && !m_options.mayReplace)
        refuse(inTheWay);
    if (!inTheWay.empty() && !m_options.mayReplace(inTheWay))
        throw Cancelled();
    checkpoint(job, 1);
    // The named file goes last, so that it never refers to one that is not there yet.
    std::stable_partition(changed.begin(), changed.end(), [&](const AtomicFile* file) { return file != m_firstNamed; });
    AtomicFile::commit(changed);
}

void writeFile(const fs::path& path, std::string_view bytes, const WriteOptions& options)
{
    FileSet files(options);
    files.putNamed(path, bytes);
    files.commit();
}

} // namespace tessera::inline base
