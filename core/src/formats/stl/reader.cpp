#include "base/text.h"
#include "formats/io/text_reader.h"
#include "formats/stl/format.h"
#include "mesh/weld.h"

#include <cstring>

namespace tessera::inline formats {
namespace {

constexpr std::size_t headerSize = 84;
constexpr std::size_t facetSize = 50;

void addShape(Input& input, std::string_view name, Buffer<glm::vec3> corners)
{
    Mesh soup{.positions = std::move(corners)};
    for (std::uint32_t first = 0; first < soup.positions.size(); first += 3)
        soup.triangles.push_back({first, first + 1, first + 2});
    if (!soup.triangles.empty())
        input.result.model.shapes.push_back({std::string(name), {{mergeEqualVertices(soup, input.job)}}});
}

void readBinary(Input& input, std::size_t facets)
{
    if ((input.bytes.size() - headerSize) / facetSize < facets) {
        input.fail("byte 80",
                   fmt::format("the header counts {} triangles, which {} bytes cannot hold. The file was cut "
                               "short, or is no STL; export or copy it again.",
                               facets, input.bytes.size()));
    }
    input.countTriangles(facets);
    if (input.bytes.size() - headerSize >= (facets + 1) * facetSize)
        input.warn(fmt::format("the header counts {} triangles; the bytes after those are left out.", facets));
    Buffer<glm::vec3> corners(3 * facets);
    bool colored = false;
    for (std::size_t facet = 0; facet < facets; ++facet) {
        const char* record = input.bytes.data() + headerSize + facet * facetSize;
        std::memcpy(&corners[3 * facet], record + sizeof(glm::vec3), 3 * sizeof(glm::vec3));
        colored |= record[48] != 0 || record[49] != 0;
        for (const glm::vec3& corner : std::span(corners).subspan(3 * facet, 3)) {
            if (glm::any(glm::isnan(corner)) || glm::any(glm::isinf(corner)))
                input.fail(fmt::format("triangle {}", facet + 1),
                           "a coordinate is not a finite number. Export the file again.");
        }
    }
    if (colored)
        input.warn("the attribute bytes of its triangles, which some programs use for colour, are left out.");
    addShape(input, input.path.stem().string(), std::move(corners));
}

/// "endsolid", which some programs write as two words.
bool acceptPair(TextReader& text, const std::string& first, const std::string& second)
{
    if (TextReader ahead = text; ahead.accept(first) && ahead.accept(second)) {
        text = ahead;
        return true;
    }
    return text.accept(first + second);
}

/// Some programs write the zero that ends a C string, or fill up the last block.
void dropZerosAfterText(Input& input)
{
    const std::size_t zero = input.bytes.find('\0');
    // A binary file has a zero in its count of triangles, if not before.
    if (zero == std::string::npos || zero < headerSize ||
        input.bytes.find_first_not_of(std::string_view("\0\r\n", 3), zero) != std::string::npos ||
        lowerCase(input.bytes.substr(0, zero)).find("vertex") == std::string::npos)
        return;
    input.bytes = input.bytes.substr(0, zero);
    input.warn("the NUL bytes after its text are left out.");
}

void readText(Input& input)
{
    TextReader text(input, {});
    text.requireLine("its header");
    const auto expect = [&](std::string_view keyword) {
        if (!text.accept(keyword))
            text.refuse(text.word(), fmt::format("'{}'", keyword));
    };
    do {
        expect("solid");
        const std::string_view name = text.rest();
        Buffer<glm::vec3> corners;
        for (text.requireLine("a solid"); !acceptPair(text, "end", "solid"); text.requireLine("a solid")) {
            expect("facet");
            text.requireLine("a facet");
            expect("outer");
            for (int corner = 0; corner < 3; ++corner) {
                text.requireLine("a facet");
                expect("vertex");
                corners.push_back(text.vector("a coordinate"));
                text.requireEnd();
            }
            for (const std::string block : {"loop", "facet"}) {
                text.requireLine("a facet");
                if (!acceptPair(text, "end", block))
                    expect("end" + block);
            }
            input.countTriangles(1);
        }
        addShape(input, name, std::move(corners));
    } while (text.nextLine());
}

} // namespace

void readStl(Input& input)
{
    dropZerosAfterText(input);
    // Binary files may start with "solid" too, but text has no zero bytes.
    const std::string_view bytes = input.bytes;
    const bool wide =
        bytes.starts_with(std::string_view("\xff\xfes\0", 4)) || bytes.starts_with(std::string_view("\xfe\xff\0s", 4));
    std::uint32_t facets = 0;
    if (bytes.size() >= headerSize)
        std::memcpy(&facets, bytes.data() + 80, sizeof facets);
    if (bytes.size() >= headerSize && !wide &&
        (bytes.size() == headerSize + facets * facetSize || bytes.substr(0, 1024).find('\0') != bytes.npos))
        return readBinary(input, facets);
    readText(input);
}

} // namespace tessera::inline formats
