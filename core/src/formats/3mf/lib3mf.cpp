#include "formats/3mf/lib3mf.h"

#include <algorithm>
#include <clocale>

namespace tessera::lib3mf {
namespace {

std::mutex turns;

Handle createModel()
{
    NMR::PLib3MFBase* model = nullptr;
    if (TESSERA_3MF(createmodel).function(&model) != LIB3MF_OK)
        throw std::bad_alloc();
    return Handle(model);
}

} // namespace

const SharedLibrary& library()
{
    static const SharedLibrary loaded(TESSERA_LIB3MF, "for 3MF");
    return loaded;
}

void check(LIB3MFRESULT result, NMR::PLib3MFBase* object)
{
    if (result == LIB3MF_OK)
        return;
    DWORD code = 0;
    LPCSTR message = nullptr;
    TESSERA_3MF(getlasterror).function(object, &code, &message);
    throw Failure(message ? message : "no reason given");
}

void Release::operator()(NMR::PLib3MFBase* object) const
{
    TESSERA_3MF(release).function(object);
}

Session::Session() : m_turn(turns), m_locale(std::setlocale(LC_ALL, nullptr)), model(createModel()) {}

Session::~Session()
{
    std::setlocale(LC_ALL, m_locale.c_str());
}

bool Progress::report(int percent, NMR::ProgressIdentifier, void* progress)
{
    auto& self = *static_cast<Progress*>(progress);
    try {
        // It is −1 where lib3mf does not know.
        self.percent = std::clamp(percent, self.percent, 100);
        self.listener(self.percent);
    } catch (...) {
        self.interruption = std::current_exception();
    }
    return !self.interruption;
}

void Progress::during(const std::function<void()>& call) const
{
    try {
        call();
    } catch (const Failure&) {
        if (!interruption)
            throw;
    }
    if (interruption)
        std::rethrow_exception(interruption);
}

} // namespace tessera::lib3mf
