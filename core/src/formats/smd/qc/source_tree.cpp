#include "formats/smd/qc/source_tree.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"

#include <algorithm>

namespace tessera::qc {

namespace fs = std::filesystem;

std::string Tree::describe(const Spot& spot) const
{
    return fmt::format("{}:{}", files[spot.file].path.string(), spot.line);
}

SourceTree::SourceTree(Input& script)
    : m_script(script),
      m_folder(fs::weakly_canonical(fs::absolute(script.path).parent_path())), m_tree{.root = m_folder}
{
    m_tree.files[add(script.path, script.path.filename())].bytes = script.bytes;
}

void SourceTree::fail(const Spot& spot, std::string_view cause) const
{
    throw FileError(fmt::format("{}: {}", m_tree.describe(spot), cause));
}

void SourceTree::warn(const Spot& spot, std::string_view message) const
{
    const std::string file = spot.file == 0 ? "" : " of " + pathOf(spot.file).filename().string();
    m_script.warn(fmt::format("on line {}{}, {}", spot.line, file, message));
}

fs::path SourceTree::folderOf(std::size_t file) const
{
    return m_tree.files[file].place.parent_path().lexically_relative(m_folder);
}

fs::path SourceTree::onDisk(const fs::path& relative) const
{
    // Windows takes "a/.." out before it looks, so `a` need not be there.
    return m_script.finder->resolve(m_script.path.parent_path(), relative.lexically_normal());
}

std::optional<fs::path> SourceTree::relativeName(const Token& name, const fs::path& base, const Exists& exists)
{
    std::string portable = name.text;
    std::ranges::replace(portable, '\\', '/');
    const bool hasDrive = portable.size() > 1 && portable[1] == ':';
    const fs::path rest = os::pathOf(portable.substr(hasDrive ? 2 : 0)).relative_path();
    // The compilers put most names behind a folder, so a slash in front means nothing.
    if (!hasDrive && (!portable.starts_with('/') || exists(base / rest)))
        return base / rest;

    // An absolute name is of this machine, or else of its author's, and then its longest end that is here is meant.
    std::vector<fs::path> meanings;
    if (!hasDrive && !portable.starts_with("//"))
        meanings.push_back(
            os::pathOf(portable).lexically_normal().lexically_relative((m_folder / base).lexically_normal()));
    for (std::string end = rest.string(); !end.empty(); end.erase(0, std::min(end.find('/'), end.size() - 1) + 1))
        meanings.push_back(os::pathOf(end).relative_path());
    for (const fs::path& meaning : meanings) {
        if (exists(base / meaning)) {
            m_tree.rewrites.push_back({name.spot, meaning.generic_string()});
            return base / meaning;
        }
    }
    return std::nullopt;
}

fs::path SourceTree::folderNamedBy(const Token& name, const fs::path& base)
{
    const auto isFolder = [&](const fs::path& relative) {
        std::error_code ignored;
        return fs::is_directory(onDisk(relative), ignored);
    };
    if (const std::optional<fs::path> folder = relativeName(name, base, isFolder)) {
        if (folder->native().size() > 4096)
            fail(name.spot, "the name of this folder is longer than any can be. Correct it.");
        return folder->lexically_normal();
    }
    warn(name.spot, fmt::format("there is no folder {}, so the script's own is used.", excerpt(name.text)));
    m_tree.rewrites.push_back({name.spot, "."});
    return base;
}

std::optional<std::size_t> SourceTree::find(const Token& name, const fs::path& folder, std::string_view extension)
{
    checkpoint(withoutProgress(m_script.job), 0);
    const auto fileFor = [&](const fs::path& relative) {
        std::error_code ignored;
        const fs::path extended = onDisk(os::pathOf(relative.string() + std::string(extension)));
        return fs::is_regular_file(extended, ignored) || !relative.has_extension() ? extended : onDisk(relative);
    };
    const auto isFile = [&](const fs::path& relative) {
        std::error_code ignored;
        return fs::is_regular_file(fileFor(relative), ignored);
    };
    const std::optional<fs::path> relative = relativeName(name, folder, isFile);
    if (!relative)
        return std::nullopt;
    const auto found =
        m_script.finder->admit(m_tree.describe(name.spot), fileFor(*relative), FileFinder::Trust::Checked);
    if (!found)
        return std::nullopt;
    return add(*found, found->lexically_relative(m_script.path.parent_path()));
}

std::size_t SourceTree::require(const Token& name, const fs::path& folder, std::string_view extension)
{
    const std::string given = lowerExtension(os::pathOf(name.text));
    const bool isOtherFormat = given == ".dmx" || given == ".fbx" || given == ".obj" || given == ".vrm";
    const std::optional<std::size_t> file = isOtherFormat ? std::nullopt : find(name, folder, extension);
    if (file)
        return *file;
    if (isOtherFormat || (!extension.empty() && find(name, folder, ".dmx")))
        fail(name.spot,
             fmt::format("{} is no SMD, and only those are read from a script. Export or decompile it as one.",
                         excerpt(name.text)));
    const fs::path where = (m_script.path.parent_path() / folder / "").lexically_normal();
    fail(name.spot,
         fmt::format("'{}{}' is missing from {}. Check the name, or copy it there.", singleLine(name.text),
                     given == extension ? "" : extension,
                     where.empty() || where == "." || where == "./" ? "the script's folder" : where.string()));
}

std::size_t SourceTree::add(const fs::path& path, const fs::path& relative)
{
    // A name that climbs and comes back needs the folders on its way too.
    fs::path highest = m_folder;
    for (const fs::path& part : relative.lexically_normal())
        highest = part == ".." ? highest.parent_path() : highest;
    m_tree.root = highest.native().size() < m_tree.root.native().size() ? highest : m_tree.root;
    const auto [entry, isNew] = m_fileAt.try_emplace((m_folder / relative).lexically_normal(), m_tree.files.size());
    if (isNew)
        m_tree.files.push_back({path, entry->first});
    return entry->second;
}

} // namespace tessera::qc
