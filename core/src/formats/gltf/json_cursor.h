#pragma once

#include "formats/gltf/draft.h"
#include "formats/io/input.h"

namespace tessera::gltf {

/// A place in a file's JSON tree, which may be absent. A value of the wrong kind throws FileError, naming the place.
class JsonCursor {
public:
    JsonCursor(const Input& input, const Json* value, std::string place)
        : m_input(&input), m_value(value), m_place(std::move(place))
    {
    }

    explicit operator bool() const { return m_value != nullptr; }
    /// It must be there.
    [[nodiscard]] const Json& value() const { return *m_value; }
    JsonCursor operator[](const char* key) const;
    [[nodiscard]] JsonCursor at(std::size_t index) const;

    // What is absent is empty.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::vector<JsonCursor> items() const;
    [[nodiscard]] std::vector<std::string> keys() const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool isTrue() const;

    /// A whole number that is not negative, and must be there.
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t countOr(std::size_t otherwise) const { return m_value ? count() : otherwise; }
    /// Into an array of the tree.
    [[nodiscard]] std::size_t index(const JsonCursor& array) const;
    [[nodiscard]] int indexOrNone(const JsonCursor& array) const { return m_value ? int(index(array)) : -1; }
    [[nodiscard]] double numberOr(double otherwise) const;
    /// Overwrites `values` if it is there, when it must have as many.
    void readNumbers(std::span<double> values) const;

    [[noreturn]] void fail(std::string_view cause) const;

private:
    void require(bool holds, const char* kind) const;

    const Input* m_input;
    const Json* m_value;
    std::string m_place;
};

} // namespace tessera::gltf
