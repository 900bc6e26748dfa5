#pragma once

#include "arguments.h"
#include "report.h"
#include "scene/job.h"

#include <tessera/formats.h>

namespace tessera::app {

/// The command line after the command's name.
using Words = std::vector<std::string>;

/// Returns false if it has only printed its help, and throws OptionError for wrong usage.
using Command = bool (*)(const Words& words, Report& report);

bool printVersion(const Words& words, Report& report);

/// Prints the result or the failure in the style that the words ask for, and returns the exit status.
int runCommand(Command command, const Words& words);

bool contains(const Words& words, const char* word);

/// The first word that is neither an option nor the value of one that every command has.
Words::iterator firstOperand(Words& words);

/// Parses with the options that every command has added. Returns nothing if it has given the help.
std::optional<Arguments> parseCommand(Usage usage, const Words& words, const Report& report);

/// The threads and the triangle limit that were asked for, with no executor.
ui::JobContext limitsFrom(const Arguments& arguments);

/// Reads a flag that was given as two whole numbers above 0, such as "4x3". Throws OptionError, with `meaning`.
glm::dvec2 pairFrom(const Arguments& arguments, const std::string& name, const std::string& meaning);

/// Reads --size. Throws OptionError, or LimitError past the largest picture.
glm::ivec2 sizeFrom(const Arguments& arguments);

/// What may be replaced, by --force and by the files that have been read so far.
WriteOptions replacingRules(const Arguments& arguments, const Report& report);

Option forceOption();
Option outputOption(const std::string& placeholder, const std::string& help);
Option timeOption(const std::string& help);
Option sizeOption(const std::string& help);

} // namespace tessera::app
