#pragma once

#include "formats/io/text_reader.h"
#include "formats/obj/parts.h"

#include <array>

namespace tessera::obj {

/// The vertices and faces of some lines of a file, which can be parsed without knowing those before them.
struct Chunk {
    /// Parses the lines that start before `end`. If it throws, the faces and statements before the fault are whole.
    void parse(TextReader text, const char* end);

    /// Makes indices that count back count from the file's start, given what lies before the chunk. Throws FileError.
    void resolve(const glm::uvec3& before, const TextReader& text);

    /// A line that is neither a vertex nor a face, and the faces that follow it while they are of one form.
    struct Run {
        /// At its keyword. None if only the form has changed.
        std::optional<TextReader> statement;
        bool hasUvs = false;
        bool hasNormals = false;
        std::size_t faces = 0;
        std::size_t corners = 0;
    };
    /// An index that is further out than any before it.
    struct Extreme {
        std::int64_t index = 0;
        /// From its corner on.
        std::string_view line;
    };

    Buffer<glm::vec3> positions;
    Buffer<glm::vec2> uvs;
    Buffer<glm::vec3> normals;
    /// Up to the last position that has one.
    std::vector<glm::vec4> colors;
    int colorComponents = 3;
    Buffer<Corner> corners;
    Buffer<std::uint32_t> faceSizes;
    std::vector<Run> runs;
    /// For positions, texture coordinates and normals. The highest counts from 1, and may point ahead of the chunk.
    /// The lowest counts from the chunk's start.
    std::array<Extreme, 3> highest;
    std::array<Extreme, 3> lowest;
    /// Three times the corner, plus which of its indices it is.
    Buffer<std::uint32_t> countingBack;
};

} // namespace tessera::obj
