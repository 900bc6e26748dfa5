#pragma once

#include <tessera/mesh.h>

namespace tessera::bench {

/// By CGAL's Garland-Heckbert policies. Throws Error if it was built without CGAL.
Mesh simplifyByCgal(const Mesh& mesh, std::size_t budget);

} // namespace tessera::bench
