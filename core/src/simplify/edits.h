// Each of these fills in an edit and returns whether the mesh allows it. None changes the mesh.

#pragma once

#include "simplify/editable_mesh.h"

namespace tessera::inline simplifying {

/// A vertex with more faces than this waits until its neighbours have taken some away.
inline constexpr std::size_t largestFan = 48;

enum class Topology { Keep, MayChange };

/// `kept` stays where it is, until the edit is given another place. If nothing is added, the last of a piece goes.
bool planCollapse(const EditableMesh& mesh, Index gone, Index kept, Topology topology, Edit& edit);

/// The vertex stays where it is, until the edit is given another place.
bool planMove(const EditableMesh& mesh, Index vertex, Edit& edit);

/// Not of a seam or a border.
bool planFlip(const EditableMesh& mesh, Index start, Index end, Edit& edit);

/// In the middle of the edge.
bool planSplit(const EditableMesh& mesh, Index start, Index end, Edit& edit);

/// Whether no added face is turned over from the one whose place it takes, or is a new sliver.
bool keepsFacesSound(const EditableMesh& mesh, const Edit& edit);

} // namespace tessera::inline simplifying
