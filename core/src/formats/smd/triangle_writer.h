#pragma once

#include "formats/io/output.h"

namespace tessera::smd {

/// Writes the lines of a `triangles` block.
class TriangleWriter {
public:
    struct Columns {
        bool hasLinkLists = false;
        /// For version 3, which has link lists too.
        bool hasExtraUvs = false;
        /// For a reference that its script turns inside out.
        bool isReversed = false;
    };

    /// `triangles` is what progress is measured against.
    TriangleWriter(Stream& out, Output& output, const Columns& layout, std::uint64_t triangles)
        : m_out(out), m_output(output), m_layout(layout)
    {
        output.expect(triangles);
    }

    /// The mesh has normals. `bones` gives the file's number for each of its bones, or for the only one if it is not
    /// skinned.
    void write(const Mesh& mesh, const std::string& material, const std::vector<int>& bones, bool isSkinned);

    void warnOfTinyWeights(Engine engine) const;

private:
    Stream& m_out;
    Output& m_output;
    Columns m_layout;
    double m_leastWeight = 1;
};

/// The mesh, with guessed normals if it has none.
Mesh withNormals(Mesh mesh);

} // namespace tessera::smd
