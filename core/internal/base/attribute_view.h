#pragma once

#include <tessera/mesh.h>

#include <glm/glm.hpp>

#include <cassert>

namespace tessera::inline base {

/// An attribute's floats as vectors; empty for null. Vector must have as many components as the attribute.
template <class Vector>
std::span<const Vector> viewAs(const Attribute* attribute)
{
    if (!attribute)
        return {};
    assert(attribute->components == std::size_t{Vector::length()});
    return {reinterpret_cast<const Vector*>(attribute->values.data()), attribute->values.size() / Vector::length()};
}

template <class Vector>
std::span<Vector> editAs(Attribute& attribute)
{
    assert(attribute.components == std::size_t{Vector::length()});
    return {reinterpret_cast<Vector*>(attribute.values.data()), attribute.values.size() / Vector::length()};
}

/// Adds an uninitialised attribute, with room for `spare` more vertices.
template <class Vector>
std::span<Vector> addAttribute(Mesh& mesh, std::string_view name, std::size_t spare = 0)
{
    constexpr std::size_t components = Vector::length();
    assert(!mesh.find(name));
    Attribute& added = mesh.attributes.emplace_back(Attribute{std::string(name), components, {}});
    added.values.reserve((mesh.positions.size() + spare) * components);
    added.values.resize(mesh.positions.size() * components);
    return editAs<Vector>(added);
}

} // namespace tessera::inline base
