// lib3mf 1's C interface, which is loaded by the first call.

#pragma once

#include "images/shared_library.h"

#include <tessera/error.h>

#include <Model/COM/NMR_DLLInterfaces.h>

#include <functional>
#include <memory>
#include <mutex>

namespace tessera::lib3mf {

const SharedLibrary& library();

/// With lib3mf's own words.
class Failure : public Error {
public:
    using Error::Error;
};

/// Throws Failure unless the result is a success.
void check(LIB3MFRESULT result, NMR::PLib3MFBase* object);

struct Release {
    void operator()(NMR::PLib3MFBase* object) const;
};
/// All its objects have one type.
using Handle = std::unique_ptr<NMR::PLib3MFBase, Release>;

template <class Function>
struct Method {
    Function* function;

    template <class... Arguments>
    void operator()(const Handle& object, Arguments... arguments) const
    {
        check(function(object.get(), arguments...), object.get());
    }

    /// For one that returns a value through its last argument.
    template <class Value, class... Arguments>
    [[nodiscard]] Value get(const Handle& object, Arguments... arguments) const
    {
        Value value{};
        (*this)(object, arguments..., &value);
        return value;
    }

    template <class... Arguments>
    [[nodiscard]] Handle handle(const Handle& object, Arguments... arguments) const
    {
        return Handle(get<NMR::PLib3MFBase*>(object, arguments...));
    }

    template <class... Arguments>
    [[nodiscard]] std::string text(const Handle& object, Arguments... arguments) const
    {
        std::string text(get<ULONG>(object, arguments..., nullptr, 0), '\0');
        (*this)(object, arguments..., text.data(), ULONG(text.size() + 1), nullptr);
        return text.c_str();
    }
};

/// One use of the library. Reading and writing set the whole process's locale, so uses take turns, and put it back.
class Session {
public:
    Session();
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

private:
    std::scoped_lock<std::mutex> m_turn;
    std::string m_locale;

public:
    /// Empty at first.
    const Handle model;
};

/// Passes progress on, and tells lib3mf to stop if that throws.
struct Progress {
    static bool report(int percent, NMR::ProgressIdentifier, void* progress);
    /// Runs a call that reports here, and throws what stopped it, if anything did.
    void during(const std::function<void()>& call) const;

    std::function<void(int percent)> listener;
    int percent = 0;
    std::exception_ptr interruption;
};

} // namespace tessera::lib3mf

/// A function of lib3mf by the rest of its name. It is looked up once for each place that it is used in.
#define TESSERA_3MF(name)                                                                                              \
    ([] {                                                                                                              \
        static auto* const function = lib3mf::library().find<decltype(NMR::lib3mf_##name)>("lib3mf_" #name);           \
        return lib3mf::Method<decltype(NMR::lib3mf_##name)>{function};                                                 \
    }())
