#include <tessera/mesh.h>

#include <algorithm>
#include <utility>

namespace tessera {

const Attribute* Mesh::find(std::string_view name) const
{
    const auto found = std::ranges::find(attributes, name, &Attribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

Attribute* Mesh::find(std::string_view name)
{
    return const_cast<Attribute*>(std::as_const(*this).find(name));
}

} // namespace tessera
