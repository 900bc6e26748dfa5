#pragma once

#include <stdexcept>

namespace tessera {

/// Base of everything Tessera throws, apart from std::bad_alloc. what() is one line for the user, in UTF-8.
/// Where an option would help, its last sentence names the member: "Ask for less, or raise the option maxTriangles."
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An option is out of range or contradicts another, or a Mesh or Model is not valid.
class OptionError : public Error {
public:
    using Error::Error;
};

/// The work would pass a limit. Thrown before the memory is taken.
class LimitError : public Error {
public:
    using Error::Error;
};

/// A file is missing, malformed or cannot be written.
class FileError : public Error {
public:
    using Error::Error;
};

/// JobControl::stop was requested.
class Cancelled : public Error {
public:
    Cancelled() : Error("Cancelled") {}
};

} // namespace tessera
