#pragma once

#include "simplify/face_tree.h"

#include <atomic>
#include <mutex>

namespace tessera::inline simplifying {

/// Finds the faces of a mesh that keeps changing. Those that have changed since its tree was built get a small tree of
/// their own, so a round of few edits costs little.
class FaceSearch {
public:
    /// Both must outlive it.
    FaceSearch(const EditableMesh& mesh, const FittingPoses& poses) : m_mesh(mesh), m_poses(poses) {}

    /// Call it for each face that is removed or added.
    void markChanged(Index face);
    /// Builds what is out of date. A search does that too, but on one thread.
    void update(const JobControl& job) const;

    /// Calls visit(face, corners) for each face whose box meets that one, until it returns false. Any thread may.
    template <class Visit>
    void forEachInBox(const glm::vec3& low, const glm::vec3& high, const Visit& visit) const
    {
        // Otherwise a thread that holds the lock could take up a task that waits for it.
        if (!m_isCurrent)
            update({.threads = 1});
        bool goesOn = true;
        for (const FaceTree* tree : {&*m_old, &*m_recent}) {
            (*tree)->forEachInBox(low, high, [&](std::uint32_t triangle) {
                const Index face = tree->faceOf(triangle);
                if (goesOn && (tree == &*m_recent || !m_isChanged[face]))
                    goesOn = visit(face, (*tree)->cornersOf(triangle));
                return goesOn;
            });
        }
    }

private:
    const EditableMesh& m_mesh;
    const FittingPoses& m_poses;
    mutable std::mutex m_mutex;
    mutable std::atomic<bool> m_isCurrent = false;
    mutable std::optional<FaceTree> m_old;
    mutable std::optional<FaceTree> m_recent;
    mutable std::vector<bool> m_isChanged;
    mutable std::vector<Index> m_changed;
};

} // namespace tessera::inline simplifying
