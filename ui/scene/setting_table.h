#pragma once

#include "scene/setting.h"

#include <algorithm>
#include <cassert>
#include <optional>
#include <type_traits>

namespace tessera::ui {

/// One dock. Scenes that name the same title share it.
struct SettingGroup {
    std::string title;
    DockPlace place = DockPlace::Left;
    /// Seldom needed, so it is a tab behind the dock before it.
    bool isTucked = false;
};

/// A scene's settings in the order in which docks show them and flags are applied.
class SettingTable {
public:
    /// The settings added next go in this dock.
    void beginGroup(SettingGroup group) { m_group = std::move(group); }

    /// Ties a setting to a member, whose type decides the kind. An enum's choices are in the order of its values.
    template <class Owner, class Member>
    void add(Member Owner::*member, Setting setting)
    {
        setting.group = m_group.title;
        setting.place = m_group.place;
        setting.isTucked = m_group.isTucked;
        setting.affectsResult = setting.affectsResult.value_or(m_group.place == DockPlace::Left);
        assert(!find(setting.name) && !m_group.title.empty());
        setting.kind = kindOf<Member>();
        setting.clearable = isOptional<Member> || isList<Member>;
        setting.get = [member, choices = setting.choices](const Settings& settings) {
            return toValue(static_cast<const Owner&>(settings).*member, choices);
        };
        setting.set = [member, choices = setting.choices](Settings& settings, const Value& value) {
            static_cast<Owner&>(settings).*member = fromValue<Member>(value, choices);
        };
        m_settings.push_back(std::move(setting));
    }

    [[nodiscard]] auto begin() const { return m_settings.begin(); }
    [[nodiscard]] auto end() const { return m_settings.end(); }

    /// The setting of that name, or null.
    [[nodiscard]] const Setting* find(std::string_view name) const
    {
        const auto found = std::ranges::find(m_settings, name, &Setting::name);
        return found == m_settings.end() ? nullptr : &*found;
    }

    /// The settings for the scene's model, and for a list that it is read with; null if it has none.
    [[nodiscard]] const Setting* model() const { return findModelSetting(std::nullopt); }
    [[nodiscard]] const Setting* list(ListOf kind) const { return findModelSetting(kind); }

private:
    using Choices = std::vector<std::string>;

    [[nodiscard]] const Setting* findModelSetting(std::optional<ListOf> kind) const
    {
        const auto found = std::ranges::find_if(m_settings, [&](const Setting& setting) {
            return setting.kind == SettingKind::Model && (setting.repeatable ? setting.listOf == kind : !kind);
        });
        return found == m_settings.end() ? nullptr : &*found;
    }

    template <class T>
    static constexpr bool isOptional =
        std::is_same_v<T, std::optional<int>> || std::is_same_v<T, std::optional<double>>;

    template <class T>
    static constexpr bool isList = std::is_same_v<T, Counts> || std::is_same_v<T, Patterns>;

    template <class T>
    static constexpr SettingKind kindOf()
    {
        if constexpr (isOptional<T>)
            return kindOf<typename T::value_type>();
        return std::is_same_v<T, bool>          ? SettingKind::Toggle
               : std::is_same_v<T, int>         ? SettingKind::Integer
               : std::is_same_v<T, double>      ? SettingKind::Number
               : std::is_enum_v<T>              ? SettingKind::Choice
               : std::is_same_v<T, Color>       ? SettingKind::Color
               : std::is_same_v<T, glm::dvec2>  ? SettingKind::Pair
               : std::is_same_v<T, glm::dvec3>  ? SettingKind::Triple
               : std::is_same_v<T, std::string> ? SettingKind::Text
               : std::is_same_v<T, Counts>      ? SettingKind::Counts
               : std::is_same_v<T, Patterns>    ? SettingKind::Patterns
               : std::is_same_v<T, ModelRef>    ? SettingKind::Model
                                                : SettingKind::Image;
    }

    template <class T>
    static Value toValue(const T& member, const Choices& choices)
    {
        if constexpr (isOptional<T>)
            return member ? Value(double(*member)) : Value();
        else if constexpr (isList<T>)
            return member.empty() ? Value() : Value(member);
        else if constexpr (std::is_enum_v<T>)
            return choices.at(std::size_t(member));
        else if constexpr (std::is_same_v<T, int>)
            return double(member);
        else
            return member;
    }

    template <class T>
    static T fromValue(const Value& value, const Choices& choices)
    {
        if constexpr (isOptional<T>)
            return std::holds_alternative<double>(value) ? T(fromValue<typename T::value_type>(value, choices)) : T();
        else if constexpr (isList<T>)
            return std::holds_alternative<T>(value) ? std::get<T>(value) : T();
        else if constexpr (std::is_enum_v<T>)
            return T(std::ranges::find(choices, std::get<std::string>(value)) - choices.begin());
        else if constexpr (std::is_same_v<T, int>)
            return int(std::get<double>(value));
        else
            return std::get<T>(value);
    }

    std::vector<Setting> m_settings;
    SettingGroup m_group;
};

/// Makes a Setting::enabled from a question about one scene's settings.
template <class Owner, class Predicate>
std::function<bool(const Settings&)> when(Predicate predicate)
{
    return
        [predicate](const Settings& settings) { return std::invoke(predicate, static_cast<const Owner&>(settings)); };
}

} // namespace tessera::ui
