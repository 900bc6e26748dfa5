#pragma once

#include "formats/io/text_reader.h"

namespace tessera::ply {

enum class Type { Int8, UInt8, Int16, UInt16, Int32, UInt32, Float, Double };
inline constexpr std::size_t typeSizes[] = {1, 1, 2, 2, 4, 4, 4, 8};

struct Property {
    std::string name;
    Type type = Type::Float;
    /// For a list, the type of its length.
    std::optional<Type> lengthType;
};

struct Element {
    std::string name;
    std::size_t count = 0;
    std::vector<Property> properties;
};

struct Header {
    enum class Encoding { Text, LittleEndian, BigEndian };
    Encoding encoding = Encoding::Text;
    std::vector<Element> elements;
    std::vector<std::string> textureFiles;
};

/// Leaves `text` on the last line. Every count is one that the file's size can hold.
Header readHeader(TextReader& text);

} // namespace tessera::ply
