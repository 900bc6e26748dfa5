#include "base/parallel.h"
#include "formats/fbx/parsing/record.h"

#include <libdeflate.h>

#include <cstring>

namespace tessera::fbx {
namespace {

/// Returns whether the stream is whole, and fills the room exactly. With zlib itself this takes most of a file's time.
bool unpack(std::string_view packed, std::span<char> room)
{
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor)
        throw std::bad_alloc();
    return libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), room.data(), room.size(),
                                      nullptr) == LIBDEFLATE_SUCCESS;
}

template <class Number, class Stored>
Number convert(Stored stored)
{
    if constexpr (std::is_integral_v<Number> && std::is_floating_point_v<Stored>)
        return Number(toInteger(stored));
    else
        return Number(stored);
}

template <class Stored, class Number>
void convertAll(const char* bytes, bool isBigEndian, Buffer<Number>& numbers)
{
    for (Number& number : numbers) {
        Stored stored;
        std::memcpy(&stored, bytes, sizeof stored);
        if (isBigEndian)
            std::reverse_copy(bytes, bytes + sizeof stored, reinterpret_cast<char*>(&stored));
        number = convert<Number>(stored);
        bytes += sizeof stored;
    }
}

/// Returns whether the text is that many numbers.
template <class Number>
bool parseAll(std::string_view text, Buffer<Number>& numbers, const JobControl& job)
{
    const auto skipSeparators = [&] {
        while (!text.empty() && (text[0] == ',' || std::uint8_t(text[0]) <= ' ' || text[0] == ';'))
            text.remove_prefix(text[0] == ';' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
    };
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        if (index % 65536 == 0)
            checkpoint(job, 0);
        skipSeparators();
        const std::optional<Value> value = takeNumber(text);
        if (!value)
            return false;
        numbers[index] = std::is_integral_v<Number> ? Number(value->integer) : Number(value->real);
    }
    skipSeparators();
    return text.empty();
}

} // namespace

template <class Number>
Buffer<Number> ArrayReader::read(const Record& record, std::string_view owner)
{
    const Value array = record.value();
    const auto require = [&](bool isWhole) {
        if (!isWhole)
            m_input.fail(excerpt(owner),
                         fmt::format("its array {} is damaged. Export or copy the file again.", excerpt(record.name)));
    };
    const JobControl job = withoutProgress(m_input.job);
    require(record.values.empty() || array.type == Value::Type::TextArray || array.type == Value::Type::BinaryArray);
    if (array.count == 0)
        return {};
    if (array.type == Value::Type::TextArray) {
        require(array.count <= array.bytes.size());
        Buffer<Number> numbers(array.count);
        require(parseAll(array.bytes, numbers, job));
        return numbers;
    }

    const std::uint64_t size = std::uint64_t{array.count} * (array.element == 'd' || array.element == 'l'   ? 8
                                                             : array.element == 'f' || array.element == 'i' ? 4
                                                                                                            : 1);
    constexpr std::uint64_t deflatesBestRatio = 1032;
    require(array.isCompressed ? size <= deflatesBestRatio * array.bytes.size() : size == array.bytes.size());
    if ((m_unpackedBytes += size) > std::uint64_t{4} << 30)
        throw LimitError(m_input.path.string() +
                         ": its arrays pass the limit of 4 GiB unpacked. Export less at a time.");
    checkpoint(job, 0);
    if (array.isCompressed && m_unpacked.size() < size)
        m_unpacked = Buffer<char>(size);
    require(!array.isCompressed || unpack(array.bytes, std::span(m_unpacked).first(size)));
    Buffer<Number> numbers(array.count);
    (array.element == 'd'   ? convertAll<double, Number>
     : array.element == 'l' ? convertAll<std::int64_t, Number>
     : array.element == 'f' ? convertAll<float, Number>
     : array.element == 'i'
         ? convertAll<std::int32_t, Number>
         : convertAll<std::uint8_t, Number>)(array.isCompressed ? m_unpacked.data() : array.bytes.data(),
                                             m_tree.isBigEndian, numbers);
    return numbers;
}

template Buffer<float> ArrayReader::read(const Record&, std::string_view);
template Buffer<double> ArrayReader::read(const Record&, std::string_view);
template Buffer<std::int32_t> ArrayReader::read(const Record&, std::string_view);
template Buffer<std::int64_t> ArrayReader::read(const Record&, std::string_view);

} // namespace tessera::fbx
