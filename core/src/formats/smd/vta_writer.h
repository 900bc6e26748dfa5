#pragma once

#include "formats/io/output.h"
#include "formats/smd/skeleton.h"

namespace tessera::smd {

struct FlexedMesh {
    /// As it is written to the reference, with normals.
    const Mesh* mesh;
    /// For each flex: its morph target in this mesh, or −1.
    std::vector<int> targets;
};

struct Flexes {
    std::vector<std::string> names;
    /// Those that stay still too, or the compiler would match their vertices to moving ones nearby.
    std::vector<FlexedMesh> meshes;
    std::int64_t firstTime = 0;
    /// As for addFlexes().
    double scale = 1;
};

void writeVta(Stream& out, std::span<const Bone> bones, const Flexes& flexes, const JobControl& job);

} // namespace tessera::smd
