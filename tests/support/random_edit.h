#pragma once

#include <tessera/model.h>

#include <random>

namespace tessera::test {

// These keep a model valid, as a program that edits one must.

/// Its children go to its parent. It must be no joint.
void removeNode(Model& model, int node);
void removeMaterial(Model& model, int material);
void reverseNodes(Model& model);

/// Renames, changes, copies, moves, empties or removes something.
void editAtRandom(Model& model, std::mt19937& engine);

} // namespace tessera::test
