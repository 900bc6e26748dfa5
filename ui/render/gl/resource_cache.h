#pragma once

#include <map>
#include <memory>

namespace tessera::ui {

/// The GPU's copies of immutable objects. A copy lasts as long as its original does.
template <class Resource>
class ResourceCache {
public:
    /// Calls make() the first time that it sees `original`.
    template <class Make>
    Resource& get(const std::shared_ptr<const void>& original, const Make& make)
    {
        const void* address = original.get();
        auto found = m_entries.find(address);
        if (found == m_entries.end())
            found = m_entries.emplace(address, Entry{original, make()}).first;
        return found->second.resource;
    }

    /// Call before each frame, since a new object may have taken a dead one's address.
    void dropOrphans()
    {
        std::erase_if(m_entries, [](const auto& entry) { return entry.second.original.expired(); });
    }

private:
    struct Entry {
        std::weak_ptr<const void> original;
        Resource resource;
    };
    std::map<const void*, Entry> m_entries;
};

} // namespace tessera::ui
