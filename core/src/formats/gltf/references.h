#pragma once

#include "formats/gltf/draft.h"

#include <set>

// The places where a glTF tree refers by number to the entries of one of its top-level arrays, such as "nodes".

namespace tessera::gltf {

/// The entries that something refers to.
std::set<std::size_t> referencedEntries(Json& tree, std::string_view array);

/// Changes each reference n to numbers[n]. Where that is −1, it removes the reference and what has no meaning without
/// it. The array itself is left alone.
void renumberReferences(Json& tree, std::string_view array, std::span<const int> numbers);

/// Whether the references that an extension holds are among those known.
/// With an array, only those to that count.
bool hasKnownReferences(std::string_view extension, std::string_view array = {});

} // namespace tessera::gltf
