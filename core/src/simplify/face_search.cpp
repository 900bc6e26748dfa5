#include "simplify/face_search.h"

namespace tessera::inline simplifying {

void FaceSearch::markChanged(Index face)
{
    if (!m_old)
        return;
    m_isCurrent.store(false, std::memory_order_relaxed);
    m_isChanged.resize(m_mesh.faces.size());
    if (!m_isChanged[face])
        m_changed.push_back(face);
    m_isChanged[face] = true;
}

void FaceSearch::update(const JobControl& job) const
{
    const std::lock_guard lock(m_mutex);
    if (m_isCurrent)
        return;
    if (!m_old || m_changed.size() > m_old->size() / 12) {
        m_old.emplace(m_mesh, m_poses, 0, job);
        m_isChanged.assign(m_mesh.faces.size(), false);
        m_changed.clear();
    }
    m_recent.emplace(m_mesh, m_changed, job);
    m_isCurrent = true;
}

} // namespace tessera::inline simplifying
