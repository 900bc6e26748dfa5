#pragma once

#include "formats/fbx/parsing/record.h"

#include <deque>

namespace tessera::fbx {

/// An entry of the file's Objects: a model, a geometry, a material, a curve and so on.
struct Object {
    struct Connection {
        const Object* object;
        /// Of the object at the receiving end; empty if it is connected as a whole.
        std::string_view property;
    };

    const Input& input;
    const Record& record;
    std::string name;
    /// The properties that objects of its kind have unless they say otherwise.
    const Record& defaults;
    /// What is connected to it, such as a model's children, and what it is connected to, in the file's order.
    std::vector<Connection> sources;
    std::vector<Connection> targets;

    /// As "Deformer" and "Skin". An empty subclass stands for any.
    [[nodiscard]] bool is(std::string_view kind, std::string_view subclass = {}) const
    {
        return record.name == kind && (subclass.empty() || record.text(2) == subclass);
    }
    [[nodiscard]] std::vector<const Object*> sourcesOf(std::string_view kind, std::string_view subclass = {}) const;

    /// Each gives a record with nothing in it if there is no such property. Its value starts at firstOfProperty.
    [[nodiscard]] const Record& ownProperty(std::string_view property) const;
    [[nodiscard]] const Record& property(std::string_view property) const;

    /// These three throw FileError for a number that is not finite. A property that nothing reads may hold one.
    [[nodiscard]] double number(std::string_view property, double otherwise) const;
    [[nodiscard]] glm::dvec3 vector(std::string_view property, double otherwise = 0) const;
    /// A single number stands for all three.
    [[nodiscard]] glm::dvec3 valueOf(const Record& property, double otherwise = 0) const;

    /// Throws FileError, which names the object.
    [[noreturn]] void fail(std::string_view cause) const;
    [[nodiscard]] std::string_view nameOrKind() const { return name.empty() ? record.name : name; }
};

/// A property's record starts with its name, its type, a label and flags.
inline constexpr std::size_t firstOfProperty = 4;

/// A file's objects and their connections.
class Document {
public:
    /// Throws FileError, or LimitError.
    explicit Document(Input& file);

    [[noreturn]] void passLimit(std::string_view limit) const;

    /// For what a small file can make very large, such as morph targets. Throws LimitError before the memory is taken.
    void countBytes(double bytes);

    /// An array of an object, or of a record within it. Empty if it is missing.
    template <class Number>
    Buffer<Number> array(const Object& owner, const Record& record)
    {
        return m_arrays.read<Number>(record, owner.nameOrKind());
    }
    /// The same, refusing any number that is not finite.
    template <class Number>
    Buffer<Number> finiteArray(const Object& owner, const Record& record)
    {
        Buffer<Number> numbers = array<Number>(owner, record);
        if (!std::ranges::all_of(numbers, isUsable))
            owner.fail(fmt::format("a number in its {} is not finite, or is beyond 1e30", record.name));
        return numbers;
    }
    static bool isUsable(double number) { return std::abs(number) <= 1e30; }

    /// Without the escapes of a text file.
    [[nodiscard]] std::string textOf(std::string_view stored) const;

    Input& input;
    const RecordTree tree;
    std::deque<Object> objects;
    const Object settings;
    double ticksPerSecond = 46'186'158'000;
    /// Blender puts its own meanings into some of the usual properties.
    bool isFromBlender = false;

private:
    void readObjects();

    ArrayReader m_arrays;
    double m_madeBytes = 0;
};

} // namespace tessera::fbx
