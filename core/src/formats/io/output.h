#pragma once

#include "base/file_set.h"
#include "base/srgb.h"
#include "formats/io/bytes.h"
#include "model/counts.h"

#include <tessera/formats.h>

#include <fmt/format.h>

#include <list>
#include <map>
#include <set>

namespace tessera::inline formats {

/// A file that is being written.
class Stream : public Bytes {
public:
    explicit Stream(AtomicFile& file) : m_file(file) {}

    /// Also writes out what has been collected, once that is much.
    void put(std::string_view bytes);

    /// Writes out what has been collected, and gives the file.
    AtomicFile& flushed();

private:
    AtomicFile& m_file;
};

/// The writing of one model: the files that it adds to a set, and its warnings.
class Output {
public:
    /// With `overItself`, the path is that of the file which the model was read from.
    Output(FileSet& files, const std::filesystem::path& path, bool overItself, const WriteOptions& writeOptions,
           const JobControl& job);

    [[nodiscard]] Stream& main();

    /// Starts a file beside the main one, named STEM`suffix``extension`, with a number added if that is taken.
    /// `suffix` may come from a file, so it is reduced to characters that are safe in a name.
    /// Returns the stream and the file's name.
    std::pair<Stream&, std::string> addBeside(std::string_view suffix, std::string_view extension);
    /// The same for bytes that are ready. A file that has them already serves as it is.
    std::string copyBeside(std::string_view suffix, std::string_view extension, std::string_view bytes);

    // These four take a path below the folder that the main file was asked for in, and make the folders on the way.
    // They throw FileError if a link leads out of that folder, and all but the first if the file is in use.

    /// As copyBeside(), for a file that other models may have too, so it replaces none. Returns the place that it got.
    std::filesystem::path shareBelow(const std::filesystem::path& place, std::string_view bytes);
    Stream& addBelow(const std::filesystem::path& place);
    /// Leaves a file alone that has these bytes already.
    void copyBelow(const std::filesystem::path& place, std::string_view bytes);
    /// Before anything is written to it.
    void moveMain(const std::filesystem::path& place);

    /// How many steps the whole job has, for its progress.
    void expect(std::uint64_t steps) { m_expected = steps; }
    /// Counts some as done, reports progress and honours stop.
    void step(std::uint64_t count);

    struct Chunk {
        std::string_view bytes;
        std::uint64_t steps = 0;
    };
    /// Has makeChunk(room, index) called in parallel, and writes what they give in order. `room` is empty, and is for
    /// bytes that do not lie ready.
    void putChunks(Stream& out, std::size_t count, const std::function<Chunk(Bytes&, std::size_t)>& makeChunk);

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

    /// Says that something of the model is lost or changed.
    void warn(const std::string& message);
    /// A warning of something that is no loss.
    void advise(const std::string& message);
    /// Either of those, with advice or a code of its own.
    void report(const Diagnostic& diagnostic);
    /// Closes the files, and leaves it to the set to put them in place.
    WriteReport finish();

    [[nodiscard]] const std::filesystem::path& path() const { return m_report.files[0]; }

    [[nodiscard]] bool isOverItself() const { return m_isOverItself; }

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

    /// For a writer that reports its progress by itself.
    [[nodiscard]] const JobControl& job() const { return m_job; }
    /// For a slow step that shows no progress.
    [[nodiscard]] JobControl sideJob() const { return {.stop = m_job.stop, .threads = m_job.threads}; }

    /// With `up` and `scale` filled in.
    const WriteOptions& options;
    /// Of the model as it is written. A writer that leaves some out corrects them.
    MeshCounts counts;

private:
    Stream& add(const std::filesystem::path& file);
    std::filesystem::path prepareBelow(const std::filesystem::path& place);
    [[nodiscard]] std::filesystem::path nameBeside(std::string_view suffix, std::string_view extension) const;
    /// That file, or the first with a number added that may be written or has these bytes already.
    std::filesystem::path freeName(const std::filesystem::path& wanted, std::optional<std::string_view> bytes,
                                   bool isShared = false);
    void copy(const std::filesystem::path& file, std::string_view bytes);

    FileSet& m_files;
    const JobControl& m_job;
    const std::filesystem::path m_askedPath;
    const bool m_isOverItself;
    std::optional<Stream> m_main;
    std::list<Stream> m_streams;
    WriteReport m_report;
    std::set<std::string> m_warned;
    /// These two are in lower case, as some file systems ignore that. For each name wanted: how often it was tried.
    std::set<std::string> m_takenNames;
    std::map<std::string, int> m_attempts;
    std::uint64_t m_done = 0;
    std::uint64_t m_expected = 0;
};

} // namespace tessera::inline formats
