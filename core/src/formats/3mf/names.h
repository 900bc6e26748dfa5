// The names that the 3MF specifications give their namespaces and relationships.

#pragma once

#include <string_view>

namespace tessera::threemf {

inline constexpr std::string_view coreSpace = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";
/// Before version 1, as Windows 8.1 wrote it.
inline constexpr std::string_view draftSpace = "http://schemas.microsoft.com/3dmanufacturing/2013/01";
inline constexpr std::string_view materialSpace = "http://schemas.microsoft.com/3dmanufacturing/material/2015/02";
inline constexpr std::string_view productionSpace = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06";
inline constexpr std::string_view latticeSpace = "http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02";
inline constexpr std::string_view sliceSpace = "http://schemas.microsoft.com/3dmanufacturing/slice/2015/07";

inline constexpr std::string_view prusaSpace = "http://schemas.slic3r.org/3mf/2017/06";

inline constexpr std::string_view modelRelation = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel";
inline constexpr std::string_view textureRelation = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dtexture";

} // namespace tessera::threemf
