#include "formats/output.h"

#include "base/parallel.h"
#include "base/text.h"

#include <algorithm>
#include <charconv>

namespace tessera {

void Stream::put(std::string_view bytes)
{
    constexpr std::size_t piece = 1 << 18;
    if (m_pending.size() + bytes.size() > piece)
        flushed().write(bytes);
    else
        m_pending.append(bytes);
}

void Stream::putNumber(float number)
{
    char text[64] = " ";
    m_pending.append(text, std::to_chars(text + 1, std::end(text), number + 0.0F, std::chars_format::fixed).ptr);
}

void Stream::putNumbers(const glm::vec3& vector)
{
    for (int k = 0; k < 3; ++k)
        putNumber(vector[k]);
}

void Stream::putRounded(double number, int decimals)
{
    char text[400] = " ";
    const char* end = std::to_chars(text + 1, std::end(text), number, std::chars_format::fixed, decimals).ptr;
    while (end[-1] == '0')
        --end;
    const std::string_view trimmed(text, end[-1] == '.' ? end - 1 : end);
    m_pending.append(trimmed == " -0" ? std::string_view(" 0") : trimmed);
}

AtomicFile& Stream::flushed()
{
    m_file.write(m_pending.data(), m_pending.size());
    m_pending.clear();
    return m_file;
}

Output::Output(const std::filesystem::path& path, const WriteOptions& writeOptions, const JobControl& job)
    : options(writeOptions), m_job(job)
{
    m_streams.emplace_back(path);
    m_report.files.push_back(path);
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
    std::string name;
    const auto sameName = [&](const std::filesystem::path& file) {
        return lowerCase(file.filename().string()) == lowerCase(name);
    };
    const auto sameFile = [&](const std::filesystem::path& file) {
        std::error_code ignored;
        return std::filesystem::equivalent(file, path().parent_path() / name, ignored);
    };
    for (int number = 1;
         number == 1 || std::ranges::any_of(m_report.files, sameName) || std::ranges::any_of(spared, sameFile);
         ++number)
        name = fmt::format("{}{}{}{}", path().stem().string(), safe, number > 1 ? fmt::format("_{}", number) : "",
                           extension);

    // A model may have more clips than a process may have open files.
    if (m_streams.size() > 2)
        m_streams.back().flushed().close();
    m_report.files.push_back(path().parent_path() / name);
    return {m_streams.emplace_back(m_report.files.back()), name};
}

void Output::report(std::uint64_t total)
{
    m_nextReport = m_done + 32768;
    checkpoint(m_job, std::min(1.0, double(m_done) / double(std::max<std::uint64_t>(total, 1))));
}

void Output::warn(const std::string& message)
{
    const std::string line = path().filename().string() + ": " + message;
    if (std::ranges::find(m_report.warnings, line) == m_report.warnings.end())
        m_report.warnings.push_back(line);
}

WriteReport Output::commit()
{
    for (Stream& stream : m_streams)
        stream.flushed().close();
    checkpoint(m_job, 1);
    // The main file goes last, so that it never refers to one that is not there yet.
    for (auto stream = m_streams.rbegin(); stream != m_streams.rend(); ++stream)
        stream->flushed().commit();
    return m_report;
}

} // namespace tessera
