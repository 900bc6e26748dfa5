#pragma once

#include <tessera/formats.h>
#include <tessera/sphere_parts.h>

#include <filesystem>
#include <string>

namespace tessera::ui {

/// A to Z, and then AA, from the shortest.
std::string strutName(std::size_t type);

/// "flat", or "uneven by 0.0162".
std::string describeBase(const DomeBase& base, double radius);

/// A CSV file of the types of strut, or of a dual's cells. Throws FileError.
void writePartsList(const SphereParts& parts, double radius, const std::filesystem::path& path,
                    const WriteOptions& options, const JobControl& job);

} // namespace tessera::ui
