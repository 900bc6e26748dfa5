#pragma once

#include <tessera/diagnostic.h>

#include <exception>
#include <span>

namespace tessera::ui {

class SettingTable;

Diagnostic diagnosticOf(const std::exception& failure);

/// The text for a terminal, in which options are flags.
std::string withFlags(const Diagnostic& diagnostic);

/// The text for the window, in which options are the labels of controls. One that is in no table stays a flag.
std::string withLabels(const Diagnostic& diagnostic, std::span<const SettingTable* const> tables);

} // namespace tessera::ui
