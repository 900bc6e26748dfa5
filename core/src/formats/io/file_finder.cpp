#include "formats/io/file_finder.h"

#include "base/files.h"
#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::inline formats {

namespace fs = std::filesystem;

namespace {

/// Whether the file is in a folder `textures` or `materials` beside the model's. Both paths have their links followed,
/// so a link of that name grants nothing.
bool isInSibling(const fs::path& file, const fs::path& modelFolder)
{
    const fs::path relative = file.lexically_relative(modelFolder.parent_path());
    const std::string first = relative.has_parent_path() ? lowerCase(relative.begin()->string()) : "";
    return first == "textures" || first == "materials";
}

/// The working folder is taken for the user's project if it holds the model. It never grants the home folder.
bool isInProject(const fs::path& file, const fs::path& modelFolder)
{
    std::error_code error;
    const fs::path working = fs::current_path(error);
    if (error || working == working.root_path() || !isWithin(modelFolder, working) || !isWithin(file, working))
        return false;
    const fs::path home = os::homeFolder();
    return home.empty() || !isWithin(home, working) || !isWithin(file, home);
}

} // namespace

fs::path relativePathOf(std::string_view name)
{
    std::string portable(name.substr(0, 4096));
    std::ranges::replace(portable, '\\', '/');
    return os::pathOf(portable).relative_path();
}

FileFinder::FileFinder(const fs::path& model, const ReadOptions& options)
    : m_options(options),
      m_modelFolder(fs::weakly_canonical(fs::absolute(model).parent_path())), m_files{model}, m_known{model}
{
    for (const fs::path& folder : options.texturePaths) {
        if (std::error_code ignored; !fs::is_directory(folder, ignored))
            throw FileError(folder.string() + ": there is no such folder to look for textures in. Check the name.");
    }
}

std::optional<fs::path> FileFinder::find(const fs::path& referrer, std::string_view name, Trust trust)
{
    std::string portable(name);
    std::ranges::replace(portable, '\\', '/');
    // Two slashes would name another machine on Windows.
    const fs::path whole = portable.starts_with("//") || portable.size() > 4096 ? fs::path() : os::pathOf(portable);
    std::vector<fs::path> folders = m_options.texturePaths;
    folders.insert(folders.begin(), referrer.parent_path());

    for (const fs::path& folder : folders) {
        for (const fs::path& form : {whole, os::pathOf(portable).filename()}) {
            if (auto found = admit(referrer.string(), resolve(folder, form), trust))
                return found;
        }
    }
    return std::nullopt;
}

std::optional<fs::path> FileFinder::admit(const std::string& referrer, const fs::path& file, Trust trust) const
{
    if (std::error_code ignored; !fs::is_regular_file(file, ignored))
        return std::nullopt;
    if (isAllowed(file, trust))
        return file;
    // This is the file that is meant, so no other of its name will do.
    const fs::path place = fs::canonical(file);
    throw OutsideFolderError(fmt::format("{}: it needs {}, which is outside its folder.", referrer, place.string()),
                             place.parent_path());
}

std::string FileFinder::read(const fs::path& path)
{
    std::string bytes = readFile(path);
    remember(path);
    return bytes;
}

Buffer<char> FileFinder::readLarge(const fs::path& path, const JobControl& job)
{
    Buffer<char> bytes = readLargeFile(path, job);
    remember(path);
    return bytes;
}

void FileFinder::remember(const fs::path& path)
{
    if (m_known.insert(path).second)
        m_files.push_back(path);
}

bool FileFinder::isAllowed(const fs::path& file, Trust trust) const
{
    const auto holdsIt = [&](const fs::path& folder) { return isWithin(file, folder); };
    if (holdsIt(m_modelFolder) || std::ranges::any_of(m_options.texturePaths, holdsIt))
        return true;
    if (trust == Trust::Unchecked)
        return false;
    return std::ranges::any_of(m_options.trustedFolders, holdsIt) ||
           (!m_options.confine &&
            (isInSibling(fs::canonical(file), m_modelFolder) || isInProject(file, m_modelFolder)));
}

fs::path FileFinder::resolve(fs::path folder, const fs::path& name)
{
    for (const fs::path& part : name)
        folder = inAnyCase(folder, part);
    return folder;
}

fs::path FileFinder::inAnyCase(const fs::path& folder, const fs::path& name)
{
    std::error_code ignored;
    if (fs::exists(folder / name, ignored))
        return folder / (name.has_filename() ? os::storedName(folder / name) : name);
    const auto [listing, isNew] = m_folders.try_emplace(folder);
    for (const auto& entry :
         isNew ? fs::directory_iterator(folder.empty() ? "." : folder, ignored) : fs::directory_iterator()) {
        fs::path& first = listing->second[lowerCase(entry.path().filename().string())];
        first = first.empty() ? entry.path() : std::min(first, entry.path());
    }
    const auto found = listing->second.find(lowerCase(name.string()));
    return found == listing->second.end() ? folder / name : found->second;
}

} // namespace tessera::inline formats
