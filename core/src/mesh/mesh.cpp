#include <tessera/mesh.h>

#include <algorithm>

namespace tessera {
namespace {

template <class Attributes>
auto* findNamed(Attributes& attributes, std::string_view name)
{
    const auto found = std::ranges::find(attributes, name, &Attribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

} // namespace

const Attribute* Mesh::find(std::string_view name) const
{
    return findNamed(attributes, name);
}

Attribute* Mesh::find(std::string_view name)
{
    return findNamed(attributes, name);
}

const Attribute* MorphTarget::find(std::string_view name) const
{
    return findNamed(deltas, name);
}

Attribute* MorphTarget::find(std::string_view name)
{
    return findNamed(deltas, name);
}

} // namespace tessera
