#pragma once

#include "formats/3mf/model_part.h"

namespace tessera::threemf {

inline constexpr std::string_view prusaSettings = "Metadata/Slic3r_PE_model.config";

/// What a slicer says of one part of an object.
struct SlicerPart {
    std::string name;
    /// Such as "negative volume". It is empty for a part that is printed.
    std::string role;
    /// PrusaSlicer's are runs of the object's triangles, and this is the tag that says which.
    std::size_t first = 0;
    std::size_t end = 0;
    ByteRange tag;
};

struct SlicerObject {
    std::string name;
    std::vector<SlicerPart> runs;
    /// Those of Bambu Studio and Orca are objects of their own.
    std::map<ResourceId, SlicerPart> components;
};

/// By the objects' ids in the main model. It is empty for a file that is no slicer's project. Throws FileError.
std::map<ResourceId, SlicerObject> readSlicerSettings(const Input& input, const Package& package);

} // namespace tessera::threemf
