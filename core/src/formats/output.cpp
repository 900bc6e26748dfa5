#include "formats/output.h"

#include "base/os.h"
#include "base/parallel.h"
#include "base/text.h"

#include <algorithm>

namespace tessera {

void Stream::put(std::string_view bytes)
{
    constexpr std::size_t piece = 1 << 16;
    if (size() + bytes.size() > piece)
        flushed().write(bytes);
    else
        Bytes::put(bytes);
}

AtomicFile& Stream::flushed()
{
    m_file.write(view());
    clear();
    return m_file;
}

Output::Output(const std::filesystem::path& path, const WriteOptions& writeOptions, const JobControl& job)
    : options(writeOptions), m_job(job), m_askedPath(path)
{
    m_streams.emplace_back(path);
    m_report.files.push_back(path);
    m_takenNames.insert(lowerCase(path.filename().string()));
}

void Output::spare(const std::vector<std::filesystem::path>& files)
{
    for (const std::filesystem::path& file : files) {
        std::error_code gone;
        if (const std::filesystem::path resolved = std::filesystem::canonical(file, gone); !gone)
            m_spared.insert(resolved);
    }
    refuseIfSpared(m_askedPath);
}

void Output::refuseIfSpared(const std::filesystem::path& file) const
{
    if (std::error_code absent; m_spared.contains(std::filesystem::canonical(file, absent)))
        throw FileError(file.string() +
                        ": this is a part of the input, and would be replaced. Write to another folder.");
}

std::string Output::freeName(const std::string& stem, std::string_view extension)
{
    for (int& number = m_attempts[lowerCase(stem + std::string(extension))];;) {
        ++number;
        std::string name = fmt::format("{}{}{}", stem, number > 1 ? fmt::format("_{}", number) : "", extension);
        std::error_code absent;
        if (!m_spared.contains(std::filesystem::canonical(path().parent_path() / os::pathOf(name), absent)) &&
            m_takenNames.insert(lowerCase(name)).second)
            return name;
    }
}

std::pair<Stream&, std::string> Output::addBeside(std::string_view suffix, std::string_view extension)
{
    std::string safe(suffix.substr(0, 100));
    std::ranges::replace_if(
        safe,
        [](unsigned char c) {
            return c <= ' ' || c == 127 || std::string_view("/\\:*?\"<>|#%").find(char(c)) != std::string_view::npos;
        },
        '_');
    const std::string name = freeName(path().stem().string() + safe, extension);
    return {add(path().parent_path() / os::pathOf(name)), name};
}

Stream& Output::add(const std::filesystem::path& file)
{
    checkpoint(withoutProgress(m_job), 0);
    // A model may have more clips than a process may have open files.
    if (m_streams.size() > 2)
        m_streams.back().flushed().close();
    m_report.files.push_back(file);
    return m_streams.emplace_back(file);
}

Output::MadeFolders::~MadeFolders()
{
    std::error_code notEmpty;
    for (auto folder = paths.rbegin(); folder != paths.rend(); ++folder)
        std::filesystem::remove(*folder, notEmpty);
}

std::filesystem::path Output::prepareBelow(const std::filesystem::path& place)
{
    std::filesystem::path folder = m_askedPath.parent_path();
    std::filesystem::path file = folder / place;
    refuseIfSpared(file);
    if (!isWithin(file, folder))
        throw FileError(file.string() +
                        ": a link leads out of the folder here. Remove it, or write to another folder.");
    for (const std::filesystem::path& part : place.parent_path()) {
        // If it cannot be made, opening the file says why.
        if (std::error_code ignored; std::filesystem::create_directory(folder /= part, ignored))
            m_madeFolders.paths.push_back(folder);
    }
    return file;
}

Stream& Output::addBelow(const std::filesystem::path& place)
{
    return add(prepareBelow(place));
}

void Output::copyBelow(const std::filesystem::path& place, std::string_view bytes)
{
    const std::filesystem::path file = prepareBelow(place);
    if (hasBytes(file, bytes))
        m_report.files.push_back(file);
    else
        add(file).put(bytes);
}

void Output::moveMain(const std::filesystem::path& place)
{
    m_report.files[0] = prepareBelow(place);
    m_streams.pop_front();
    m_streams.emplace_front(path());
}

void Output::step(std::uint64_t count)
{
    m_done += count;
    checkpoint(m_job, std::min(1.0, double(m_done) / double(std::max<std::uint64_t>(m_expected, 1))));
}

void Output::putPieces(Stream& out, std::size_t count, const std::function<Piece(Bytes&, std::size_t)>& makePiece)
{
    struct Slot {
        Bytes room;
        Piece piece;
    };
    const auto fillSlot = [&](std::size_t index, Slot& slot) {
        slot.room.clear();
        slot.piece = {}; // it is taken even if making it fails
        slot.piece = makePiece(slot.room, index);
    };
    const auto writeSlot = [&](std::size_t, const Slot& slot) {
        out.put(slot.piece.bytes);
        step(slot.piece.steps);
        return true;
    };
    parallelInOrder<Slot>(count, m_job, fillSlot, writeSlot);
}

void Output::putRuns(Stream& out, std::size_t count, std::size_t grain,
                     const std::function<void(Bytes&, std::size_t, std::size_t)>& putRun)
{
    putPieces(out, pieceCount(count, grain), [&](Bytes& room, std::size_t run) {
        const std::size_t end = std::min(count, (run + 1) * grain);
        putRun(room, run * grain, end);
        return Piece{room.view(), end - run * grain};
    });
}

void Output::warn(const std::string& message)
{
    const std::string line = path().filename().string() + ": " + message;
    if (m_warned.insert(line).second)
        m_report.warnings.push_back(line);
}

void Output::confirmReplacing()
{
    std::vector<std::filesystem::path> replaced;
    std::vector<std::string> names;
    for (Stream& stream : m_streams) {
        if (const AtomicFile& file = stream.flushed(); file.replaces() && file.path() != m_askedPath) {
            replaced.push_back(file.path());
            names.push_back(file.path().filename().string());
        }
    }
    if (replaced.empty())
        return;
    if (!options.mayReplace)
        warn(fmt::format("beside it, this replaces {}.", listNames(names)));
    else if (!options.mayReplace(replaced))
        throw Cancelled();
}

WriteReport Output::commit()
{
    for (Stream& stream : m_streams) {
        checkpoint(withoutProgress(m_job), 1);
        stream.flushed().close();
    }
    confirmReplacing();
    checkpoint(m_job, 1);
    // The main file goes last, so that it never refers to one that is not there yet.
    for (auto stream = m_streams.rbegin(); stream != m_streams.rend(); ++stream)
        stream->flushed().commit();
    return m_report;
}

} // namespace tessera
