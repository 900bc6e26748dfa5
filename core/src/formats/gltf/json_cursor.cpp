#include "formats/gltf/json_cursor.h"

#include <cfloat>

namespace tessera::gltf {

void JsonCursor::fail(std::string_view cause) const
{
    m_input->fail(m_place, fmt::format("{}. Export the file again.", cause));
}

void JsonCursor::require(bool holds, const char* kind) const
{
    if (!holds)
        fail(m_value ? fmt::format("this must be {}", kind) : "this is missing");
}

JsonCursor JsonCursor::operator[](const char* key) const
{
    require(!m_value || m_value->is_object(), "an object");
    return {*m_input, m_value && m_value->contains(key) ? &m_value->at(key) : nullptr,
            m_place.empty() ? key : m_place + "." + key};
}

JsonCursor JsonCursor::at(std::size_t index) const
{
    return {*m_input, index < size() ? &(*m_value)[index] : nullptr, fmt::format("{}[{}]", m_place, index)};
}

std::size_t JsonCursor::size() const
{
    require(!m_value || m_value->is_array(), "an array");
    return m_value ? m_value->size() : 0;
}

std::vector<JsonCursor> JsonCursor::items() const
{
    std::vector<JsonCursor> entries;
    for (std::size_t index = 0; index < size(); ++index)
        entries.push_back(at(index));
    return entries;
}

std::vector<std::string> JsonCursor::keys() const
{
    require(!m_value || m_value->is_object(), "an object");
    std::vector<std::string> names;
    if (m_value) {
        for (const auto& [name, value] : m_value->items())
            names.push_back(name);
    }
    return names;
}

std::string JsonCursor::text() const
{
    require(!m_value || m_value->is_string(), "text");
    return m_value ? m_value->get<std::string>() : "";
}

bool JsonCursor::isTrue() const
{
    require(!m_value || m_value->is_boolean(), "true or false");
    return m_value && m_value->get<bool>();
}

std::size_t JsonCursor::count() const
{
    const double number = m_value && m_value->is_number() ? m_value->get<double>() : -1;
    require(number >= 0 && number <= UINT32_MAX && number == std::floor(number),
            "a whole number from 0 to 4,294,967,295");
    return std::size_t(number);
}

std::size_t JsonCursor::index(const JsonCursor& array) const
{
    if (count() >= array.size())
        fail(fmt::format("index {} is out of range, as there are {} {}", count(), array.size(), array.m_place));
    return count();
}

double JsonCursor::numberOr(double otherwise) const
{
    require(!m_value || (m_value->is_number() && std::abs(m_value->get<double>()) <= FLT_MAX), "a finite number");
    return m_value ? m_value->get<double>() : otherwise;
}

void JsonCursor::readNumbers(std::span<double> values) const
{
    if (m_value && size() != values.size())
        fail(fmt::format("this must be {} numbers", values.size()));
    for (std::size_t index = 0; index < size(); ++index)
        values[index] = at(index).numberOr(0);
}

} // namespace tessera::gltf
