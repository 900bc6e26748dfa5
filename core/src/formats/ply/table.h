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

    /// That of every row, unless they were decoded one by one.
    [[nodiscard]] std::optional<std::size_t> commonLength() const
    {
        return m_ends.empty() ? std::optional(m_width) : std::nullopt;
    }

    /// Calls visit(at), where at(row, k) gives a value in the type that it is held in. It is for long loops.
    template <class Visit>
    auto visitValues(const Visit& visit) const
    {
        if (!m_inFile)
            return visit([this](std::size_t row, std::size_t k) { return m_decoded[start(row) + k]; });
        switch (property->type) {
        case Type::Int8:
            return visit(InFile<std::int8_t>{m_inFile, m_rowSize});
        case Type::UInt8:
            return visit(InFile<std::uint8_t>{m_inFile, m_rowSize});
        case Type::Int16:
            return visit(InFile<std::int16_t>{m_inFile, m_rowSize});
        case Type::UInt16:
            return visit(InFile<std::uint16_t>{m_inFile, m_rowSize});
        case Type::Int32:
            return visit(InFile<std::int32_t>{m_inFile, m_rowSize});
        case Type::UInt32:
            return visit(InFile<std::uint32_t>{m_inFile, m_rowSize});
        case Type::Float:
            return visit(InFile<float>{m_inFile, m_rowSize});
        default:
            return visit(InFile<double>{m_inFile, m_rowSize});
        }
    }

    [[nodiscard]] double at(std::size_t row, std::size_t k = 0) const
    {
        return visitValues([&](auto valueAt) { return double(valueAt(row, k)); });
    }

    const Property* property;
    bool isNormal;
    bool used = false;

private:
    friend class BodyReader;

    template <class Number>
    struct InFile {
        const char* firstRow;
        std::size_t rowSize;

        Number operator()(std::size_t row, std::size_t k) const
        {
            Number value;
            std::memcpy(&value, firstRow + row * rowSize + k * sizeof value, sizeof value);
            return value;
        }
    };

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
