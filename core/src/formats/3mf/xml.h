#pragma once

#include "formats/3mf/package.h"

namespace tessera::threemf {

/// The start of an element. Whatever is not as expected throws FileError, with the part and the line.
class Element {
public:
    /// The first two are as Expat gives them.
    Element(const char* qualifiedName, const char** attributes, const Input& input,
            const std::function<std::string()>& place);

    [[nodiscard]] std::optional<std::string_view> find(std::string_view attribute,
                                                       std::string_view itsSpace = {}) const;
    [[nodiscard]] std::string_view text(std::string_view attribute) const;
    [[nodiscard]] float number(std::string_view attribute) const;
    [[nodiscard]] std::uint32_t index(std::string_view attribute) const;
    /// For one that can be done without. Anything but an index gives one that is out of range.
    [[nodiscard]] std::uint32_t indexOr(std::string_view attribute, std::uint32_t otherwise) const;
    /// Fills `values` from a list of just so many.
    void numbers(std::string_view attribute, std::span<double> values) const;

    /// Calls visit(space, name, value) for each attribute.
    void forEachAttribute(const std::function<void(std::string_view, std::string_view, std::string_view)>& visit) const;

    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void refuse(std::string_view attribute, std::string_view what) const;

    std::string_view space;
    std::string_view name;
    ByteRange tag;

private:
    [[nodiscard]] std::optional<std::uint32_t> findIndex(std::string_view attribute) const;

    const char** m_attributes;
    const Input& m_input;
    const std::function<std::string()>& m_place;
};

/// The namespaces that a part has declared so far, by prefix.
using Prefixes = std::map<std::string, std::string, std::less<>>;

/// Calls `visit` at the start of each element of a part, and any `leave` at its end, with its name and the
/// offset of the byte after it. Throws FileError, also if there is no such part.
void parseXml(const Input& input, const Package& package, const std::string& part,
              const std::function<void(const Element&, const Prefixes&)>& visit,
              const std::function<void(std::string_view, std::size_t)>& leave = {});

/// A name as the value of an attribute, without the quotes.
std::string escapeForXml(std::string_view name);

} // namespace tessera::threemf
