#include "formats/ply/table.h"

#include "base/parallel.h"
#include "base/text.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cfloat>

namespace tessera::ply {

Column::Column(const Property& declared) : property(&declared)
{
    const std::string name = lowerCase(declared.name);
    isNormal = !declared.lengthType && (name == "nx" || name == "ny" || name == "nz");
}

const Column* Table::take(std::initializer_list<std::string_view> names, bool list)
{
    for (Column& column : columns) {
        if (std::ranges::count(names, lowerCase(column.property->name)) > 0 &&
            column.property->lengthType.has_value() == list) {
            column.used = true;
            return &column;
        }
    }
    return nullptr;
}

class BodyReader {
public:
    BodyReader(const Input& input, TextReader& text, Header::Encoding encoding)
        : m_input(input), m_text(text), m_encoding(encoding),
          m_bytes(input.bytes.substr(std::size_t(text.remainder().data() - input.bytes.data())))
    {
    }

    Table read(const Element& element)
    {
        m_element = &element;
        Table table{.rows = element.count};
        for (const Property& property : element.properties)
            table.columns.emplace_back(property);
        if (Table inFile = table; m_encoding == Header::Encoding::LittleEndian && leaveInFile(inFile))
            return inFile;
        for (m_row = 0; m_row < element.count && !table.columns.empty(); ++m_row) {
            if (m_encoding == Header::Encoding::Text)
                m_text.requireLine("its data");
            else if (m_row % 65536 == 0)
                checkpoint(m_input.job, 1 - double(m_bytes.size()) / double(m_input.bytes.size()));
            for (Column& column : table.columns) {
                m_mayBeNan = column.isNormal;
                const auto& lengthType = column.property->lengthType;
                const double length = lengthType ? next(*lengthType) : 1;
                if (length < 0 || length > UINT32_MAX || length != std::floor(length))
                    fail(fmt::format("a list has the length {}. Export the file again.", length));
                for (auto left = std::size_t(length); left > 0; --left)
                    column.m_decoded.push_back(next(column.property->type));
                if (lengthType)
                    column.m_ends.push_back(column.m_decoded.size());
            }
            if (m_encoding == Header::Encoding::Text)
                m_text.requireEnd();
        }
        return table;
    }

private:
    /// False unless every row is laid out as the first, and is sound. Decoding then finds out what is wrong.
    bool leaveInFile(Table& table)
    {
        std::size_t rowSize = 0;
        // Where each list's length lies in a row.
        std::vector<std::span<const char>> lengths;
        for (Column& column : table.columns) {
            if (const auto& lengthType = column.property->lengthType) {
                if (typeSizes[int(*lengthType)] > 4 || rowSize + 4 > m_bytes.size())
                    return false;
                const std::span<const char> length =
                    lengths.emplace_back(&m_bytes[rowSize], typeSizes[int(*lengthType)]);
                column.m_width = std::uint8_t(length[0]);
                if (column.m_width > INT8_MAX || std::ranges::count(length.subspan(1), 0) + 1 != std::ssize(length) ||
                    *lengthType == Type::Float)
                    return false;
                rowSize += length.size();
            }
            column.m_inFile = m_bytes.data() + std::min(rowSize, m_bytes.size());
            rowSize += column.m_width * typeSizes[int(column.property->type)];
        }
        if (rowSize == 0 || table.rows > m_bytes.size() / rowSize)
            return false;
        for (Column& column : table.columns)
            column.m_rowSize = rowSize;
        std::atomic<bool> isRegular = true;
        parallelFor(table.rows, 4096, withoutProgress(m_input.job), [&](std::size_t begin, std::size_t end) {
            if (!haveOneLength(lengths, rowSize, begin, end) || !areInRange(table, begin, end))
                isRegular = false;
        });
        if (isRegular)
            m_bytes.remove_prefix(table.rows * rowSize);
        return isRegular;
    }

    static bool haveOneLength(std::span<const std::span<const char>> lengths, std::size_t rowSize, std::size_t begin,
                              std::size_t end)
    {
        bool areEqual = true;
        for (const std::span<const char> length : lengths) {
            for (const char& byte : length) {
                for (std::size_t row = begin; row < end; ++row)
                    areEqual &= (&byte)[row * rowSize] == byte;
            }
        }
        return areEqual;
    }

    static bool areInRange(const Table& table, std::size_t begin, std::size_t end)
    {
        bool areAll = true;
        for (const Column& column : table.columns) {
            for (std::size_t k = 0; column.property->type >= Type::Float && k < column.m_width; ++k) {
                areAll &= column.visitValues([=](auto at) {
                    std::size_t inRange = 0;
                    for (std::size_t row = begin; row < end; ++row)
                        inRange += std::abs(double(at(row, k))) <= FLT_MAX ? 1 : 0;
                    return inRange == end - begin;
                });
            }
        }
        return areAll;
    }

    [[noreturn]] void fail(const std::string& cause) const
    {
        m_input.fail(fmt::format("{} {}", m_element->name, m_row), cause);
    }

    template <class T>
    double take()
    {
        std::array<char, sizeof(T)> raw{};
        if (m_bytes.size() < raw.size())
            fail("the file ends here. It was cut short; export or copy it again.");
        std::memcpy(raw.data(), m_bytes.data(), raw.size());
        m_bytes.remove_prefix(raw.size());
        if (m_encoding == Header::Encoding::BigEndian)
            std::ranges::reverse(raw);
        const auto value = double(std::bit_cast<T>(raw));
        if (std::abs(value) <= FLT_MAX)
            return value;
        if (!m_mayBeNan)
            fail("a value is not a finite number. Export the file again.");
        return NAN;
    }

    double next(Type type)
    {
        if (m_encoding == Header::Encoding::Text)
            return m_mayBeNan ? m_text.realOrNan("a number") : m_text.real("a number");
        constexpr double (BodyReader::*takers[])() = {&BodyReader::take<std::int8_t>,  &BodyReader::take<std::uint8_t>,
                                                      &BodyReader::take<std::int16_t>, &BodyReader::take<std::uint16_t>,
                                                      &BodyReader::take<std::int32_t>, &BodyReader::take<std::uint32_t>,
                                                      &BodyReader::take<float>,        &BodyReader::take<double>};
        return (this->*takers[int(type)])();
    }

    const Input& m_input;
    TextReader& m_text;
    Header::Encoding m_encoding;
    std::string_view m_bytes;
    const Element* m_element = nullptr;
    std::size_t m_row = 0;
    /// Such a normal is made anew later.
    bool m_mayBeNan = false;
};

std::map<std::string, Table> readTables(const Input& input, TextReader& text, const Header& header)
{
    BodyReader body(input, text, header.encoding);
    std::map<std::string, Table> tables;
    for (const Element& element : header.elements) {
        if (!tables.emplace(lowerCase(element.name), body.read(element)).second)
            input.fail("header", fmt::format("{} is declared twice. Export the file again.", excerpt(element.name)));
    }
    if (header.encoding == Header::Encoding::Text && text.nextLine())
        text.fail("there is more data than the header counts. Correct the counts, or export the file again.");
    return tables;
}

} // namespace tessera::ply
