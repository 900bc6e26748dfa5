#include "formats/gltf/accessors.h"

#include <algorithm>
#include <cstring>

namespace tessera::gltf {
namespace {

template <class T>
double load(const std::string& bytes, std::size_t index)
{
    T value;
    std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
    return double(value);
}

std::size_t sizeOf(ComponentType type)
{
    return type <= UInt8 ? 1 : type <= UInt16 ? 2 : 4;
}

ComponentType readComponentType(const JsonCursor& entry)
{
    for (const ComponentType type : {Int8, UInt8, Int16, UInt16, UInt32, Float}) {
        if (entry.count() == std::size_t(type))
            return type;
    }
    entry.fail(fmt::format("{} is no component type", entry.count()));
}

std::size_t readComponents(const JsonCursor& entry)
{
    const std::pair<const char*, std::size_t> shapes[] = {
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    for (const auto& [name, components] : shapes) {
        if (entry.text() == name)
            return components;
    }
    entry.fail(fmt::format("{} is no type that can be used here", excerpt(entry.text())));
}

} // namespace

double AccessorData::raw(std::size_t element, std::size_t component) const
{
    const std::size_t index = element * components + component;
    switch (type) {
    case Int8:
        return load<std::int8_t>(bytes, index);
    case UInt8:
        return load<std::uint8_t>(bytes, index);
    case Int16:
        return load<std::int16_t>(bytes, index);
    case UInt16:
        return load<std::uint16_t>(bytes, index);
    case UInt32:
        return load<std::uint32_t>(bytes, index);
    default:
        return load<float>(bytes, index);
    }
}

float AccessorData::value(std::size_t element, std::size_t component) const
{
    if (!normalized || type > UInt16)
        return float(raw(element, component));
    constexpr double full[] = {127, 255, 32767, 65535};
    return float(std::max(raw(element, component) / full[type - Int8], -1.0));
}

std::vector<float> AccessorData::values() const
{
    std::vector<float> all(count * components);
    for (std::size_t index = 0; index < all.size(); ++index)
        all[index] = value(0, index);
    return all;
}

Accessors::Accessors(JsonCursor root, const Container& container)
    : m_root(std::move(root)), m_container(container), m_budget(32e6 + 256 * double(container.bufferBytes))
{
}

void Accessors::spend(const JsonCursor& place, double numbers)
{
    if ((m_budget -= numbers) < 0)
        place.fail("this counts far more data than the file's size can hold");
}

const AccessorData& Accessors::get(const JsonCursor& reference, std::size_t fewest, std::size_t most)
{
    const AccessorData& packed = find(reference, fewest, most);
    if (packed.notFinite)
        m_root["accessors"]
            .at(reference.count())
            .fail(fmt::format("element {} is not a finite number", *packed.notFinite));
    return packed;
}

const AccessorData& Accessors::getDirections(const JsonCursor& reference, std::size_t components)
{
    return find(reference, components, components);
}

const AccessorData& Accessors::find(const JsonCursor& reference, std::size_t fewest, std::size_t most)
{
    const std::size_t index = reference.index(m_root["accessors"]);
    auto found = m_read.find(index);
    if (found == m_read.end())
        found = m_read.emplace(index, read(m_root["accessors"].at(index))).first;
    if (found->second.components < fewest || found->second.components > most)
        reference.fail(fmt::format("accessor {} has the wrong type for this", index));
    return found->second;
}

std::string Accessors::gather(const JsonCursor& owner, std::size_t elementSize, std::size_t count) const
{
    const std::size_t index = owner["bufferView"].index(m_root["bufferViews"]);
    const std::string_view view = m_container.views[index];
    const std::size_t given = m_root["bufferViews"].at(index)["byteStride"].countOr(0);
    const std::size_t stride = given == 0 ? elementSize : given;
    const std::size_t offset = owner["byteOffset"].countOr(0);
    if (stride < elementSize || stride > 252)
        owner.fail(fmt::format("its elements of {} bytes cannot have a stride of {}", elementSize, stride));
    if (offset + (count - 1) * stride + elementSize > view.size())
        owner.fail(fmt::format("it counts {} elements, which its view of {} bytes cannot hold", count, view.size()));
    std::string bytes(count * elementSize, '\0');
    for (std::size_t element = 0; element < count; ++element)
        std::memcpy(&bytes[element * elementSize], &view[offset + element * stride], elementSize);
    return bytes;
}

AccessorData Accessors::read(const JsonCursor& accessor)
{
    AccessorData packed{readComponentType(accessor["componentType"]), accessor["normalized"].isTrue(),
                        readComponents(accessor["type"]), accessor["count"].count()};
    if (packed.count == 0)
        accessor.fail("it has no elements");
    spend(accessor, double(packed.count * packed.components));
    const std::size_t elementSize = sizeOf(packed.type) * packed.components;
    packed.bytes = accessor["bufferView"] ? gather(accessor, elementSize, packed.count)
                                          : std::string(packed.count * elementSize, '\0');

    if (const JsonCursor sparse = accessor["sparse"]; sparse && sparse["count"].count() > 0) {
        AccessorData places{readComponentType(sparse["indices"]["componentType"]), false, 1, sparse["count"].count()};
        places.bytes = gather(sparse["indices"], sizeOf(places.type), places.count);
        const std::string values = gather(sparse["values"], elementSize, places.count);
        for (std::size_t element = 0; element < places.count; ++element) {
            const double place = places.raw(element, 0);
            if (!(place >= 0 && place < double(packed.count)))
                sparse.fail(fmt::format("index {} is out of range, as there are {} elements", place, packed.count));
            std::memcpy(&packed.bytes[std::size_t(place) * elementSize], &values[element * elementSize], elementSize);
        }
    }
    for (std::size_t index = 0; packed.type == Float && !packed.notFinite && index < packed.count * packed.components;
         ++index) {
        if (!std::isfinite(packed.raw(0, index)))
            packed.notFinite = index / packed.components;
    }
    return packed;
}

} // namespace tessera::gltf
