#pragma once

#include "base/files.h"
#include "base/srgb.h"
#include "formats/bytes.h"

#include <tessera/formats.h>

#include <fmt/format.h>

#include <list>
#include <map>
#include <set>

namespace tessera {

/// A file that is being written.
class Stream : public Bytes {
public:
    explicit Stream(const std::filesystem::path& path) : m_file(path) {}

    /// Also writes out what has been collected, once that is much.
    void put(std::string_view bytes);

    /// Writes out what has been collected, and gives the file.
    AtomicFile& flushed();

private:
    AtomicFile m_file;
};

/// One call of writeModel(): the files that it makes, which all appear together, and its warnings.
class Output {
public:
    Output(const std::filesystem::path& path, const WriteOptions& writeOptions, const JobControl& job);

    [[nodiscard]] Stream& main() { return m_streams.front(); }

    /// Starts a file beside the main one, named STEM`suffix``extension`, with a number added if that is taken.
    /// `suffix` may come from a file, so it is reduced to characters that are safe in a name.
    /// Returns the stream and the file's name.
    std::pair<Stream&, std::string> addBeside(std::string_view suffix, std::string_view extension);

    // These three take a path below the folder that the main file was asked for in, and make the folders on the way.
    // They throw FileError if it is a spared file, or a link leads out of that folder.

    Stream& addBelow(const std::filesystem::path& place);
    /// Leaves a file alone that has these bytes already.
    void copyBelow(const std::filesystem::path& place, std::string_view bytes);
    /// Before anything is written to it.
    void moveMain(const std::filesystem::path& place);

    /// How many steps the whole job has, for its progress.
    void expect(std::uint64_t steps) { m_expected = steps; }
    /// Counts some as done, reports progress and honours stop.
    void step(std::uint64_t count);

    struct Piece {
        std::string_view bytes;
        std::uint64_t steps = 0;
    };
    /// Has makePiece(room, index) called in parallel, and writes what they give in order. `room` is empty, and is for
    /// bytes that do not lie ready.
    void putPieces(Stream& out, std::size_t count, const std::function<Piece(Bytes&, std::size_t)>& makePiece);

    /// Has putRun(bytes, begin, end) called in parallel for runs of up to `grain` elements, and writes what they put in
    /// order. Each element is a step.
    void putRuns(Stream& out, std::size_t count, std::size_t grain,
                 const std::function<void(Bytes&, std::size_t, std::size_t)>& putRun);

    /// The same, with putElement(bytes, index) for each.
    template <class Put>
    void putEach(Stream& out, std::size_t count, const Put& putElement)
    {
        putRuns(out, count, 8192, [&](Bytes& bytes, std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index)
                putElement(bytes, index);
        });
    }

    /// The same for binary records of `size` bytes each, with putRecord(cursor, index).
    template <class Put>
    void putRecords(Stream& out, std::size_t count, std::size_t size, const Put& putRecord)
    {
        constexpr std::size_t bytesInARun = 1 << 18; // enough to write quickly, and few enough to stay in the cache
        putRuns(out, count, 1 + bytesInARun / size, [&](Bytes& bytes, std::size_t begin, std::size_t end) {
            RawCursor cursor = bytes.extend((end - begin) * size);
            for (std::size_t index = begin; index < end; ++index)
                putRecord(cursor, index);
        });
    }

    void warn(const std::string& message);
    WriteReport commit();

    [[nodiscard]] const std::filesystem::path& path() const { return m_report.files[0]; }

    /// The triangle as it is to be written.
    [[nodiscard]] glm::uvec3 wound(const glm::uvec3& triangle) const
    {
        return options.flipWinding ? glm::uvec3(triangle.x, triangle.z, triangle.y) : triangle;
    }

    /// The same for corner k of a polygon.
    [[nodiscard]] std::uint32_t wound(std::span<const std::uint32_t> polygon, std::size_t k) const
    {
        return polygon[options.flipWinding && k > 0 ? polygon.size() - k : k];
    }

    /// A channel of a vertex colour, for a format in which the options say how those are held.
    [[nodiscard]] float encoded(float linear) const
    {
        return options.vertexColors == ColorEncoding::Srgb ? toSrgb(linear) : linear;
    }

    /// Keeps these files from being replaced. Throws FileError if the main file is one.
    void spare(const std::vector<std::filesystem::path>& files);

    /// For a writer that reports its progress by itself.
    [[nodiscard]] const JobControl& job() const { return m_job; }
    /// For a slow step that shows no progress.
    [[nodiscard]] JobControl sideJob() const { return {.stop = m_job.stop, .threads = m_job.threads}; }

    const WriteOptions& options;

private:
    /// Removes those that have stayed empty, as after a failure.
    struct MadeFolders {
        ~MadeFolders();
        std::vector<std::filesystem::path> paths;
    };

    Stream& add(const std::filesystem::path& file);
    void refuseIfSpared(const std::filesystem::path& file) const;
    std::filesystem::path prepareBelow(const std::filesystem::path& place);
    std::string freeName(const std::string& stem, std::string_view extension);
    void confirmReplacing();

    const JobControl& m_job;
    const std::filesystem::path m_askedPath;
    MadeFolders m_madeFolders;
    std::list<Stream> m_streams;
    WriteReport m_report;
    std::set<std::string> m_warned;
    /// With links followed.
    std::set<std::filesystem::path> m_spared;
    /// These two are in lower case, as some file systems ignore that. For each name wanted: how often it was tried.
    std::set<std::string> m_takenNames;
    std::map<std::string, int> m_attempts;
    std::uint64_t m_done = 0;
    std::uint64_t m_expected = 0;
};

} // namespace tessera
