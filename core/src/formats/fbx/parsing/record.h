#pragma once

#include "formats/io/input.h"

#include <algorithm>

namespace tessera::fbx {

/// One value of a record. Text and arrays are left where they lie in the file.
struct Value {
    enum class Type : std::uint8_t { Number, Text, Bytes, TextArray, BinaryArray };

    Type type = Type::Number;
    /// Of a binary array: the format's letter for its elements, and whether zlib has compressed them.
    char element = 0;
    bool isCompressed = false;
    /// How many elements an array says that it has.
    std::uint32_t count = 0;
    /// A number is in both, since a double cannot hold an id or a time.
    double real = 0;
    std::int64_t integer = 0;
    std::string_view bytes;
};

/// Binary and text files are both trees of these.
struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;

    /// The first child of that name, or a record with nothing in it.
    const Record& operator[](std::string_view child) const
    {
        static const Record none;
        const auto found = std::ranges::find(children, child, &Record::name);
        return found == children.end() ? none : *found;
    }
    explicit operator bool() const { return !name.empty(); }

    /// 0 or empty text if there is no such value.
    [[nodiscard]] Value value(std::size_t index = 0) const { return index < values.size() ? values[index] : Value(); }
    [[nodiscard]] std::string_view text(std::size_t index = 0) const { return value(index).bytes; }
};

struct RecordTree {
    Record root;
    /// 7400 is FBX 7.4.
    std::int64_t version = 0;
    bool isText = false;
    bool isBigEndian = false;
};

inline constexpr int deepestRecord = 64;
inline constexpr std::string_view binarySignature = "Kaydara FBX Binary";

/// Each throws FileError. For a version before 7 they give only the version.
RecordTree parseBinary(const Input& input);
RecordTree parseText(const Input& input);

/// Decodes arrays when they are asked for.
class ArrayReader {
public:
    ArrayReader(const Input& input, const RecordTree& tree) : m_input(input), m_tree(tree) {}

    /// Empty if the record has no array. `owner` is for messages. Throws FileError, or LimitError.
    template <class Number>
    Buffer<Number> read(const Record& record, std::string_view owner);

private:
    const Input& m_input;
    const RecordTree& m_tree;
    std::uint64_t m_unpackedBytes = 0;
    /// Kept from one array to the next, since fresh pages are slow to fill.
    Buffer<char> m_unpacked;
};

/// A double that is out of range becomes 0, and is not left to the processor.
inline std::int64_t toInteger(double real)
{
    return std::abs(real) < 9e18 ? std::int64_t(real) : 0;
}

/// Reads the number that starts the text, and removes it. Returns nothing if there is none.
std::optional<Value> takeNumber(std::string_view& text);

} // namespace tessera::fbx
