#pragma once

#include <tessera/diagnostic.h>

#include <memory>
#include <stdexcept>

namespace tessera {

/// Base of everything Tessera throws, apart from std::bad_alloc. what() is the text of its diagnostic.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& text) : Error(Diagnostic(DiagnosticCode::Failed, text)) {}
    explicit Error(const Diagnostic& diagnostic)
        : std::runtime_error(diagnostic.text()), m_diagnostic(std::make_shared<const Diagnostic>(diagnostic))
    {
    }

    [[nodiscard]] const Diagnostic& diagnostic() const { return *m_diagnostic; }

private:
    /// It is shared, because copying an exception must not throw.
    std::shared_ptr<const Diagnostic> m_diagnostic;
};

/// An option is out of range or contradicts another, or a Mesh or Model is not valid.
class OptionError : public Error {
public:
    using Error::Error;
    explicit OptionError(const std::string& text) : Error(Diagnostic(DiagnosticCode::InvalidOption, text)) {}
};

/// The work would pass a limit. Thrown before the memory is taken.
class LimitError : public Error {
public:
    using Error::Error;
    explicit LimitError(const std::string& text) : Error(Diagnostic(DiagnosticCode::Limit, text)) {}
};

/// A file is missing, malformed or cannot be written.
class FileError : public Error {
public:
    using Error::Error;
    explicit FileError(const std::string& text) : Error(Diagnostic(DiagnosticCode::File, text)) {}
};

/// JobControl::stop was requested.
class Cancelled : public Error {
public:
    Cancelled() : Error(Diagnostic(DiagnosticCode::Cancelled, "Cancelled")) {}
};

} // namespace tessera
