#pragma once

#include "scene/setting.h"

#include <map>
#include <optional>

namespace tessera::app {

struct Caller;

/// A flag, described as a setting is.
struct Option {
    ui::Setting setting;
    /// For --help; empty if there is none worth showing.
    std::string defaultText;

    /// A toggle that also has a --no- form.
    bool negatable = false;
};

struct Usage {
    /// "tessera render sphere".
    std::string name;
    /// What follows the name: "FILE [options] -o PNG".
    std::string synopsis;
    std::string summary;
    std::vector<Option> options;
    std::size_t mostFiles = 0;
    std::vector<std::string> examples;
    /// The names of the options that the help leads with.
    std::vector<std::string> common;
};

void printHelp(const Usage& usage);

/// A parsed command line. Each value is known to suit its option.
class Arguments {
public:
    /// Returns nothing if the words ask for help. Throws OptionError.
    static std::optional<Arguments> parse(const Usage& usage, std::vector<std::string> words);

    [[nodiscard]] bool has(const std::string& name) const { return m_values.contains(name); }
    /// Each time the option was given. A file is its path.
    [[nodiscard]] const std::vector<ui::Value>& all(const std::string& name) const { return m_values.at(name); }

    template <class T>
    [[nodiscard]] T get(const std::string& name, const T& otherwise = {}) const
    {
        return has(name) ? std::get<T>(all(name).back()) : otherwise;
    }

    [[nodiscard]] const std::vector<std::string>& files() const { return m_files; }

    /// The same options, for one file and with -o replaced. With an empty `output` there is no -o.
    [[nodiscard]] Arguments forFile(const std::string& file, const std::string& output) const;

    [[nodiscard]] Arguments without(const std::string& name) const
    {
        Arguments rest = *this;
        rest.m_values.erase(name);
        return rest;
    }

    [[nodiscard]] Arguments withoutFiles() const
    {
        Arguments rest = *this;
        rest.m_files.clear();
        return rest;
    }

    /// Null at the command line.
    Caller* caller = nullptr;

private:
    std::map<std::string, std::vector<ui::Value>> m_values;
    std::vector<std::string> m_files;
};

} // namespace tessera::app
