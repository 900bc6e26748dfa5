#pragma once

#include "formats/io/text_reader.h"

#include <map>
#include <unordered_map>

namespace tessera::smd {

/// The bones, by the numbers that a file gives them.
using BoneNumbers = std::unordered_map<std::int64_t, std::uint32_t>;

std::uint32_t readBone(TextReader& text, const BoneNumbers& bones);

/// The triangles of some or all of a file, by material. Y is up, and equal vertices may not be joined yet.
struct Triangles {
    /// The index of its mesh, which is added if need be.
    std::size_t meshFor(std::string_view material);
    void add(Triangles&& later);

    std::vector<std::string_view> materials;
    std::vector<Mesh> meshes;
    std::map<std::string_view, std::size_t> meshOfMaterial;
    bool hasLinkLists = false;
    /// The first line whose weights do not sum to 1, or null.
    const char* firstOddSum = nullptr;
};

/// Reads a `triangles` block from its second line to its end, in parallel.
void readTriangles(Input& input, TextReader& text, const BoneNumbers& bones, Triangles& triangles);

} // namespace tessera::smd
