#include "formats/io/output.h"

#include "base/os.h"
#include "base/parallel.h"
#include "base/text.h"

#include <algorithm>
#include <cassert>

namespace tessera::inline formats {

namespace fs = std::filesystem;

void Stream::put(std::string_view bytes)
{
    constexpr std::size_t chunk = 1 << 16;
    if (size() + bytes.size() > chunk)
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

Output::Output(FileSet& files, const fs::path& path, bool overItself, const WriteOptions& writeOptions,
               const JobControl& job)
    : options(writeOptions), m_files(files), m_job(job), m_askedPath(path), m_isOverItself(overItself)
{
    if (!overItself)
        files.requireNotInUse(path);
    m_report.files.push_back(path);
    m_takenNames.insert(lowerCase(path.string()));
}

Stream& Output::main()
{
    return m_main ? *m_main : m_main.emplace(m_isOverItself ? m_files.addOverItself(path()) : m_files.addNamed(path()));
}

fs::path Output::freeName(const fs::path& wanted, std::optional<std::string_view> bytes, bool isShared)
{
    for (int& number = m_attempts[lowerCase(wanted.string())];;) {
        fs::path file = withSuffix(wanted, ++number > 1 ? fmt::format("_{}", number) : "");
        // What lies beside a model that is written over itself was not made for it, and may be another model's too.
        const bool mustStay =
            m_files.isInUse(file) || m_files.has(file) || ((isShared || m_isOverItself) && os::fileId(file));
        if ((!mustStay || (bytes && m_files.hasOrWillHave(file, *bytes))) &&
            m_takenNames.insert(lowerCase(file.string())).second)
            return file;
        if (m_isOverItself && m_files.isInUse(file))
            advise(file.filename().string() +
                   " is left as it was for any other model, and this one no longer needs it.");
    }
}

fs::path Output::nameBeside(std::string_view suffix, std::string_view extension) const
{
    std::string safe(suffix.substr(0, 100));
    std::ranges::replace_if(
        safe,
        [](unsigned char c) {
            return c <= ' ' || c == 127 || std::string_view("/\\:*?\"<>|#%").find(char(c)) != std::string_view::npos;
        },
        '_');
    return path().parent_path() / os::pathOf(path().stem().string() + safe + std::string(extension));
}

std::pair<Stream&, std::string> Output::addBeside(std::string_view suffix, std::string_view extension)
{
    const fs::path file = freeName(nameBeside(suffix, extension), std::nullopt);
    return {add(file), file.filename().string()};
}

std::string Output::copyBeside(std::string_view suffix, std::string_view extension, std::string_view bytes)
{
    const fs::path file = freeName(nameBeside(suffix, extension), bytes);
    copy(file, bytes);
    return file.filename().string();
}

fs::path Output::shareBelow(const fs::path& place, std::string_view bytes)
{
    const fs::path file = freeName(prepareBelow(place), bytes, true);
    copy(file, bytes);
    return place.parent_path() / file.filename();
}

Stream& Output::add(const fs::path& file)
{
    checkpoint(withoutProgress(m_job), 0);
    // A model may have more clips than a process may have open files.
    if (m_streams.size() > 1)
        m_streams.back().flushed().close();
    m_report.files.push_back(file);
    return m_streams.emplace_back(m_files.add(file));
}

void Output::copy(const fs::path& file, std::string_view bytes)
{
    checkpoint(withoutProgress(m_job), 0);
    if (!m_files.isInUse(file) && !m_files.has(file))
        m_report.files.push_back(file);
    m_files.put(file, bytes);
}

fs::path Output::prepareBelow(const fs::path& place)
{
    fs::path folder = m_askedPath.parent_path();
    fs::path file = folder / place;
    if (!isWithin(file, folder))
        throw FileError(file.string() +
                        ": a link leads out of the folder here. Remove it, or write to another folder.");
    for (const fs::path& part : place.parent_path())
        m_files.makeFolder(folder /= part);
    return file;
}

Stream& Output::addBelow(const fs::path& place)
{
    return add(prepareBelow(place));
}

void Output::copyBelow(const fs::path& place, std::string_view bytes)
{
    copy(prepareBelow(place), bytes);
}

void Output::moveMain(const fs::path& place)
{
    assert(!m_main);
    m_report.files[0] = prepareBelow(place);
    m_files.requireNotInUse(path());
}

void Output::step(std::uint64_t count)
{
    m_done += count;
    checkpoint(m_job, std::min(1.0, double(m_done) / double(std::max<std::uint64_t>(m_expected, 1))));
}

void Output::putChunks(Stream& out, std::size_t count, const std::function<Chunk(Bytes&, std::size_t)>& makeChunk)
{
    struct Slot {
        Bytes room;
        Chunk chunk;
    };
    const auto fillSlot = [&](std::size_t index, Slot& slot) {
        slot.room.clear();
        slot.chunk = {}; // it is taken even if making it fails
        slot.chunk = makeChunk(slot.room, index);
    };
    const auto writeSlot = [&](std::size_t, const Slot& slot) {
        out.put(slot.chunk.bytes);
        step(slot.chunk.steps);
        return true;
    };
    parallelInOrder<Slot>(count, m_job, fillSlot, writeSlot);
}

void Output::putRuns(Stream& out, std::size_t count, std::size_t grain,
                     const std::function<void(Bytes&, std::size_t, std::size_t)>& putRun)
{
    putChunks(out, chunkCount(count, grain), [&](Bytes& room, std::size_t run) {
        const std::size_t end = std::min(count, (run + 1) * grain);
        putRun(room, run * grain, end);
        return Chunk{room.view(), end - run * grain};
    });
}

void Output::warn(const std::string& message)
{
    report({DiagnosticCode::OutputLoss, message});
}

void Output::advise(const std::string& message)
{
    report({DiagnosticCode::OutputNotice, message});
}

void Output::report(const Diagnostic& diagnostic)
{
    if (diagnostic.code() == DiagnosticCode::OutputLoss)
        m_files.noteLoss(diagnostic.cause());
    if (m_warned.insert(diagnostic.text()).second)
        m_report.warnings.push_back(diagnostic.withPrefix(path().filename().string() + ": ", path()));
}

WriteReport Output::finish()
{
    main().flushed().close();
    for (Stream& stream : m_streams) {
        checkpoint(withoutProgress(m_job), 1);
        stream.flushed().close();
    }
    m_report.triangles = counts.triangles;
    m_report.vertices = counts.vertices;
    return m_report;
}

} // namespace tessera::inline formats
