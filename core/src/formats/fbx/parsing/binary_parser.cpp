#include "base/parallel.h"
#include "formats/fbx/parsing/record.h"

#include <bit>

namespace tessera::fbx {
namespace {

class BinaryParser {
public:
    explicit BinaryParser(const Input& input) : m_input(input) {}

    RecordTree parse()
    {
        // The signature ends with two spaces, a zero and 0x1a.
        take(binarySignature.size() + 4);
        m_tree.isBigEndian = number<std::uint8_t>() != 0;
        m_tree.version = number<std::uint32_t>();
        if (m_tree.version >= 7000)
            readChildren(m_tree.root, m_input.bytes.size() + 1, 0);
        return std::move(m_tree);
    }

private:
    [[noreturn]] void fail(std::string_view cause) const
    {
        m_input.fail(fmt::format("byte {}", m_at), fmt::format("{}. Export or copy the file again.", cause));
    }

    std::string_view take(std::uint64_t count)
    {
        if (count > m_input.bytes.size() - m_at)
            fail("the file is cut short or damaged");
        m_at += count;
        return m_input.bytes.substr(m_at - count, count);
    }

    template <class Number>
    Number number()
    {
        std::array<char, sizeof(Number)> bytes{};
        take(bytes.size()).copy(bytes.data(), bytes.size());
        if (m_tree.isBigEndian)
            std::ranges::reverse(bytes);
        return std::bit_cast<Number>(bytes);
    }

    std::uint64_t length() { return m_tree.version >= 7500 ? number<std::uint64_t>() : number<std::uint32_t>(); }

    Value readValue()
    {
        const auto whole = [](std::int64_t integer) { return Value{.real = double(integer), .integer = integer}; };
        const auto real = [](double number) { return Value{.real = number, .integer = toInteger(number)}; };
        switch (const char type = number<char>()) {
        case 'B':
        case 'C':
        case 'Z':
            return whole(number<std::uint8_t>());
        case 'Y':
            return whole(number<std::int16_t>());
        case 'I':
            return whole(number<std::int32_t>());
        case 'L':
            return whole(number<std::int64_t>());
        case 'F':
            return real(number<float>());
        case 'D':
            return real(number<double>());
        case 'S':
        case 'R':
            return {.type = type == 'S' ? Value::Type::Text : Value::Type::Bytes,
                    .bytes = take(number<std::uint32_t>())};
        case 'b':
        case 'c':
        case 'i':
        case 'l':
        case 'f':
        case 'd':
            Value array{.type = Value::Type::BinaryArray, .element = type, .count = number<std::uint32_t>()};
            array.isCompressed = number<std::uint32_t>() != 0;
            array.bytes = take(number<std::uint32_t>());
            return array;
        }
        fail("a value is of no known type");
    }

    /// A list ends with a header of zeros, or with its parent.
    void readChildren(Record& parent, std::uint64_t parentEnd, int depth)
    {
        if (depth > deepestRecord)
            fail("records are nested more than 64 deep");
        while (m_at < parentEnd) {
            if (++m_records % 4096 == 0)
                checkpoint(m_input.job, 0.2 * double(m_at) / double(m_input.bytes.size()));
            const std::uint64_t end = length();
            const std::uint64_t count = length();
            const std::uint64_t valueBytes = length();
            const std::string_view name = take(number<std::uint8_t>());
            if (end == 0)
                return;
            if (end > m_input.bytes.size())
                fail("the file is cut short or damaged");
            if (end > parentEnd || end < m_at || valueBytes > end - m_at || count > valueBytes / 2)
                fail("a record has the wrong length");
            Record& record = parent.children.emplace_back(Record{name});
            const std::uint64_t valuesEnd = m_at + valueBytes;
            record.values.reserve(std::min<std::size_t>(count, 16));
            while (record.values.size() < count)
                record.values.push_back(readValue());
            if (m_at > valuesEnd)
                fail("a record has the wrong length");
            m_at = valuesEnd;
            readChildren(record, end, depth + 1);
            m_at = end;
        }
    }

    const Input& m_input;
    RecordTree m_tree;
    std::size_t m_at = 0;
    std::size_t m_records = 0;
};

} // namespace

RecordTree parseBinary(const Input& input)
{
    return BinaryParser(input).parse();
}

} // namespace tessera::fbx
