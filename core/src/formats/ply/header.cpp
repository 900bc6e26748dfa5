#include "formats/ply/header.h"

namespace tessera::ply {
namespace {

Type readType(TextReader& text)
{
    constexpr std::string_view names[][2] = {{"char", "int8"},     {"uchar", "uint8"},   {"short", "int16"},
                                             {"ushort", "uint16"}, {"int", "int32"},     {"uint", "uint32"},
                                             {"float", "float32"}, {"double", "float64"}};
    for (std::size_t type = 0; type < std::size(names); ++type) {
        if (text.accept(names[type][0]) || text.accept(names[type][1]))
            return Type(type);
    }
    text.refuse(text.word(), "a type such as float or uchar");
}

Header::Encoding readEncoding(TextReader& text)
{
    if (text.accept("ascii"))
        return Header::Encoding::Text;
    if (text.accept("binary_little_endian"))
        return Header::Encoding::LittleEndian;
    if (!text.accept("binary_big_endian"))
        text.refuse(text.word(), "ascii, binary_little_endian or binary_big_endian");
    return Header::Encoding::BigEndian;
}

void requireRoom(const Header& header, const TextReader& text)
{
    double least = -1; // the last line of text may lack its end
    for (const Element& element : header.elements) {
        std::size_t size = 0;
        for (const Property& property : element.properties)
            size += header.encoding == Header::Encoding::Text
                        ? 2
                        : typeSizes[int(property.lengthType.value_or(property.type))];
        least += double(element.count) * double(std::max<std::size_t>(size, 1));
        if (least > double(text.remainder().size())) {
            text.fail(fmt::format("the header counts {} of {}, which the file's size cannot hold. It was cut short; "
                                  "export or copy it again.",
                                  element.count, excerpt(element.name)));
        }
    }
}

} // namespace

Header readHeader(TextReader& text)
{
    text.requireLine("its header");
    if (!text.accept("ply"))
        text.refuse(text.word(), "'ply'");
    Header header;
    for (text.requireLine("its header"); !text.accept("end_header"); text.requireLine("its header")) {
        if (text.accept("format")) {
            header.encoding = readEncoding(text);
        } else if (text.accept("element")) {
            Element& element = header.elements.emplace_back(Element{std::string(text.word())});
            const std::int64_t count = text.integer("a count");
            if (count < 0)
                text.refuse(std::to_string(count), "a count");
            element.count = std::size_t(count);
        } else if (!header.elements.empty() && text.accept("property")) {
            Property& property = header.elements.back().properties.emplace_back();
            if (text.accept("list"))
                property.lengthType = readType(text);
            property.type = readType(text);
            property.name = text.word();
        } else if (!text.accept("comment") && !text.accept("obj_info")) {
            text.refuse(text.word(), "format, element, property, comment or end_header");
        } else if (text.accept("texturefile")) {
            header.textureFiles.emplace_back(text.rest());
        }
    }
    requireRoom(header, text);
    return header;
}

} // namespace tessera::ply
