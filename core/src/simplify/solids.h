#pragma once

#include "simplify/input_surface.h"

namespace tessera::inline simplifying {

/// The input's solids: its connected pieces that are closed, and pass through no closed piece, themselves included.
class Solids {
public:
    /// It must outlive this.
    explicit Solids(const InputSurface& input);

    /// Whether no solids cross in a compact, edited copy of the input's mesh. The input is searched for crossings only
    /// once such a copy has some, which is rare. Until then, every closed piece counts as a solid.
    [[nodiscard]] bool areApartIn(const EditableMesh& edited, const JobControl& job);

    /// Tells the solids from the other closed pieces now.
    void searchInput(const JobControl& job);

    [[nodiscard]] bool has(const EditVertex& vertex) const { return m_isSolid[m_input.pieces[vertex.source]]; }

private:
    /// Those of m_isSolid that cross none of the others there.
    [[nodiscard]] std::vector<bool> findApart(const EditableMesh& mesh, const JobControl& job) const;

    const InputSurface& m_input;
    /// For each piece.
    std::vector<bool> m_isSolid;
    bool m_hasSearchedInput = false;
};

} // namespace tessera::inline simplifying
