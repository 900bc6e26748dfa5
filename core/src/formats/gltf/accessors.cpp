#include "formats/gltf/accessors.h"

#include "mesh/mesh_faults.h"

#include <algorithm>
#include <cstring>

namespace tessera::gltf {
namespace {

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

void own(AccessorData& data, Buffer<char> bytes)
{
    data.gathered = std::move(bytes);
    data.bytes = ViewData::bytesOf(data.gathered);
}

} // namespace

std::vector<float> AccessorData::values() const
{
    std::vector<float> all(count * components);
    visitStored(
        [&](auto stored) { std::ranges::transform(stored, all.begin(), [&](auto one) { return decode(one); }); });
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

void Accessors::locate(const JsonCursor& owner, AccessorData& data) const
{
    const std::size_t elementSize = sizeOf(data.type) * data.components;
    const std::size_t count = data.count;
    const std::size_t index = owner["bufferView"].index(m_root["bufferViews"]);
    const std::string_view view = m_container.views[index];
    const std::size_t given = m_root["bufferViews"].at(index)["byteStride"].countOr(0);
    const std::size_t stride = given == 0 ? elementSize : given;
    const std::size_t offset = owner["byteOffset"].countOr(0);
    if (stride < elementSize || stride > 252)
        owner.fail(fmt::format("its elements of {} bytes cannot have a stride of {}", elementSize, stride));
    if (offset + (count - 1) * stride + elementSize > view.size())
        owner.fail(fmt::format("it counts {} elements, which its view of {} bytes cannot hold", count, view.size()));
    if (stride == elementSize && reinterpret_cast<std::uintptr_t>(&view[offset]) % sizeOf(data.type) == 0) {
        data.bytes = view.substr(offset, count * elementSize);
        return;
    }
    Buffer<char> bytes(count * elementSize);
    for (std::size_t element = 0; element < count; ++element)
        std::memcpy(&bytes[element * elementSize], &view[offset + element * stride], elementSize);
    own(data, std::move(bytes));
}

void Accessors::applySparse(const JsonCursor& sparse, AccessorData& data) const
{
    AccessorData places{readComponentType(sparse["indices"]["componentType"]), false, 1, sparse["count"].count()};
    locate(sparse["indices"], places);
    AccessorData values{data.type, false, data.components, places.count};
    locate(sparse["values"], values);
    own(data, Buffer<char>(data.bytes));
    const std::size_t elementSize = sizeOf(data.type) * data.components;
    for (std::size_t element = 0; element < places.count; ++element) {
        const double place = places.visitStored([&](auto stored) { return double(stored[element]); });
        if (!(place >= 0 && place < double(data.count)))
            sparse.fail(fmt::format("index {} is out of range, as there are {} elements", place, data.count));
        values.bytes.copy(&data.gathered[std::size_t(place) * elementSize], elementSize, element * elementSize);
    }
}

AccessorData Accessors::read(const JsonCursor& accessor)
{
    AccessorData packed{readComponentType(accessor["componentType"]), accessor["normalized"].isTrue(),
                        readComponents(accessor["type"]), accessor["count"].count()};
    if (packed.count == 0)
        accessor.fail("it has no elements");
    spend(accessor, double(packed.count * packed.components));
    if (accessor["bufferView"])
        locate(accessor, packed);
    else
        own(packed, Buffer<char>(packed.count * packed.components * sizeOf(packed.type), 0));
    if (const JsonCursor sparse = accessor["sparse"]; sparse && sparse["count"].count() > 0)
        applySparse(sparse, packed);
    if (packed.type == Float && !areFinite(packed.storedAs<float>())) {
        const std::span<const float> all = packed.storedAs<float>();
        const auto first = std::ranges::find_if(all, [](float value) { return !std::isfinite(value); });
        packed.notFinite = std::size_t(first - all.begin()) / packed.components;
    }
    return packed;
}

} // namespace tessera::gltf
