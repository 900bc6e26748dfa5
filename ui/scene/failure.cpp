#include "scene/failure.h"

#include "scene/command_line.h"
#include "scene/setting_table.h"

#include <tessera/error.h>

#include <new>

namespace tessera::ui {

Diagnostic diagnosticOf(const std::exception& failure)
{
    if (const auto* error = dynamic_cast<const Error*>(&failure))
        return error->diagnostic();
    if (dynamic_cast<const std::bad_alloc*>(&failure))
        return {DiagnosticCode::OutOfMemory,
                "There is not enough memory for this. Ask for less, or close other programs."};
    return {DiagnosticCode::Failed, failure.what()};
}

std::string withFlags(const Diagnostic& diagnostic)
{
    if (diagnostic.code() == DiagnosticCode::OutsideFolder)
        return diagnostic.cause() + " If you trust it, add --texture-path " +
               quotedForShell(diagnostic.path().string());
    return withLabels(diagnostic, {});
}

std::string withLabels(const Diagnostic& diagnostic, std::span<const SettingTable* const> tables)
{
    return diagnostic.text([&](OptionId option) {
        for (const SettingTable* table : tables) {
            if (const Setting* setting = table->find(nameOf(option)))
                return "“" + setting->label + "”";
        }
        return "--" + nameOf(option);
    });
}

} // namespace tessera::ui
