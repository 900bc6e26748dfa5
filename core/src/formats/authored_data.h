#pragma once

#include <tessera/model.h>

#include <string>

namespace tessera::inline formats {

/// A summary of the parts of a model that refining can drop, and that cannot be had back from the result.
class AuthoredData {
public:
    AuthoredData() = default;
    explicit AuthoredData(const Model& model);

    /// What a model that was made from this one no longer has, as a clause. Empty if there is nothing.
    [[nodiscard]] std::string describeLoss(const Model& result) const;

private:
    bool m_hasCreases = false;
    bool m_hasPolygons = false;
    std::size_t m_triangles = 0;
    int m_mostInfluences = 0;
    /// Of those above 0.
    float m_leastWeight = 1;
};

} // namespace tessera::inline formats
