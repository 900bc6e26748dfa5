#pragma once

#include "formats/ply/header.h"

#include <cstring>
#include <map>

namespace tessera::ply {

/// Every value of one property. They stay in the file if it is little-endian and all rows have one size.
class Column {
public:
    explicit Column(const Property& declared);

    /// 1 unless it is a list.
    [[nodiscard]] std::size_t length(std::size_t row) const
    {
        return m_ends.empty() ? m_width : m_ends[row] - start(row);
    }

    [[nodiscard]] double at(std::size_t row, std::size_t k = 0) const
    {
        if (!m_inFile)
            return m_decoded[start(row) + k];
        const char* const values = m_inFile + row * m_rowSize;
        switch (property->type) {
        case Type::Int8:
            return load<std::int8_t>(values, k);
        case Type::UInt8:
            return load<std::uint8_t>(values, k);
        case Type::Int16:
            return load<std::int16_t>(values, k);
        case Type::UInt16:
            return load<std::uint16_t>(values, k);
        case Type::Int32:
            return load<std::int32_t>(values, k);
        case Type::UInt32:
            return load<std::uint32_t>(values, k);
        case Type::Float:
            return load<float>(values, k);
        default:
            return load<double>(values, k);
        }
    }

    const Property* property;
    bool isNormal;
    bool used = false;

private:
    friend class BodyReader;

    template <class Number>
    static double load(const char* values, std::size_t k)
    {
        Number value;
        std::memcpy(&value, values + k * sizeof value, sizeof value);
        return value;
    }

    [[nodiscard]] std::size_t start(std::size_t row) const
    {
        return m_ends.empty() || row == 0 ? row : m_ends[row - 1];
    }

    /// The first row's values, or null.
    const char* m_inFile = nullptr;
    std::size_t m_rowSize = 0;
    std::size_t m_width = 1;
    Buffer<double> m_decoded;
    /// For a list that was decoded: where each row's values end.
    Buffer<std::size_t> m_ends;
};

/// The rows of one element.
struct Table {
    /// The first column that has one of the names and is a list or not as asked, or null.
    const Column* take(std::initializer_list<std::string_view> names, bool list = false);

    std::vector<Column> columns;
    std::size_t rows = 0;
};

/// All that follows the header, by the elements' names in lower case. Only normals may be NaN, and no value is
/// infinite.
std::map<std::string, Table> readTables(const Input& input, TextReader& text, const Header& header);

} // namespace tessera::ply
