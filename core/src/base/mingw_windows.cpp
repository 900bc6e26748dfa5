// Functions of MinGW's libraries that would behave otherwise than on Linux. core/CMakeLists.txt has the linker put
// these in their place.

#ifdef __MINGW32__

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <cmath>
#include <locale>
#include <memory>
#include <utility>

namespace {

/// The processor reduces an angle with only 66 bits of pi, which spoils a sine near a multiple of that.
double sineAfterQuarterTurns(double angle, int turns)
{
    if (angle == 0 || !(std::abs(angle) < 1e9))
        return double(turns == 0 ? sinl(angle) : cosl(angle));
    // A quarter turn in three parts, of which the first two multiply exactly.
    const long double quarters = std::rint(angle * 0.6366197723675814);
    const long double rest = angle - quarters * 1.57079632673412561417 - quarters * 6.07710050630396597660e-11 -
                             quarters * 2.02226624879595063154e-21;
    const int quadrant = (int(quarters) + turns) & 3;
    const auto value = double(quadrant % 2 == 0 ? sinl(rest) : cosl(rest));
    return quadrant < 2 ? value : -value;
}

} // namespace

extern "C" double __wrap_sin(double angle)
{
    return sineAfterQuarterTurns(angle, 0);
}

extern "C" double __wrap_cos(double angle)
{
    return sineAfterQuarterTurns(angle, 1);
}

extern "C" void __wrap_sincos(double angle, double* sine, double* cosine)
{
    *sine = __wrap_sin(angle);
    *cosine = __wrap_cos(angle);
}

extern "C" int __real___cxa_thread_atexit(void (*destroy)(void*), void* object, void* module);

/// When a thread ends, GCC's emulated thread-local storage may free a variable before its destructor has run. So this
/// takes over the variable's block, whose address lies just before it, and frees that after the destructor.
extern "C" int __wrap___cxa_thread_atexit(void (*destroy)(void*), void* object, void* module)
{
    struct Variable {
        void (*destroy)(void*);
        void* object;
        void* block;
    };
    const auto finish = [](void* given) {
        const std::unique_ptr<Variable> variable(static_cast<Variable*>(given));
        variable->destroy(variable->object);
        std::free(variable->block);
    };
    // For an array, GCC passes no object.
    void* const block = object ? std::exchange(static_cast<void**>(object)[-1], nullptr) : nullptr;
    return __real___cxa_thread_atexit(finish, new Variable{destroy, object, block}, module);
}

/// Before GCC 12.3, a path that is made from chars takes them in the C locale, though string() gives UTF-8. This
/// stands for the function that converts them, std::codecvt<wchar_t, char>::do_in().
std::codecvt_base::result decodeUtf8(const void*, std::mbstate_t&, const char*, const char*, const char*&, wchar_t*,
                                     wchar_t*, wchar_t*&) asm("__wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_");

std::codecvt_base::result decodeUtf8(const void*, std::mbstate_t&, const char* from, const char* fromEnd,
                                     const char*& fromNext, wchar_t* to, wchar_t* toEnd, wchar_t*& toNext)
{
    const int made = MultiByteToWideChar(CP_UTF8, 0, from, int(fromEnd - from), to, int(toEnd - to));
    fromNext = made > 0 ? fromEnd : from;
    toNext = to + made;
    return fromNext == fromEnd ? std::codecvt_base::ok : std::codecvt_base::error;
}

#endif
