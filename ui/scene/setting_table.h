#pragma once

#include "scene/setting.h"

#include <algorithm>
#include <cassert>
#include <span>
#include <type_traits>

namespace tessera::ui {

/// One section of a dock.
struct SettingGroup {
    std::string title;
    DockPlace place = DockPlace::Left;
    bool startsFolded = false;
    /// Sections are in the order of these, and otherwise in that of the table.
    int step = 0;
    /// Follows a change of any setting in it.
    Rule onChange;
};

/// A scene's settings in the order in which flags are applied.
class SettingTable {
public:
    /// The settings added next go in this section.
    void beginGroup(SettingGroup group) { m_group = std::move(group); }

    /// Ties a setting to a member, whose type decides the kind. An enum's choices are in the order of its values; if it
    /// is optional, they follow one that stands for none.
    template <class Owner, class Member>
    void add(Member Owner::*member, Setting setting)
    {
        bind<Owner, Member>(
            [member](auto& owner) -> auto& { return owner.*member; }, std::move(setting));
    }

    /// The same for a member of one of the library's structs of options, which the settings hold.
    template <class Owner, class Options, class Member>
    void add(Options Owner::*options, Member Options::*member, Setting setting)
    {
        bind<Owner, Member>(
            [=](auto& owner) -> auto& { return owner.*options.*member; }, std::move(setting));
    }

    /// Give a row that scenes share a further rule or need in this one.
    void addRule(std::string_view name, Rule rule) { rowOf(name).onChange.push_back(std::move(rule)); }
    void addNeed(std::string_view name, Need need) { rowOf(name).needs.push_back(std::move(need)); }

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
    using Choices = std::span<const std::string>;

    Setting& rowOf(std::string_view name)
    {
        assert(find(name));
        return *std::ranges::find(m_settings, name, &Setting::name);
    }

    template <class Owner, class Member, class Access>
    void bind(Access memberOf, Setting setting)
    {
        assert(!find(setting.name) && !m_group.title.empty());
        setting.group = m_group.title;
        setting.place = m_group.place;
        setting.startsFolded = m_group.startsFolded;
        setting.step = m_group.step;
        setting.affectsResult = setting.affectsResult.value_or(m_group.place == DockPlace::Left);
        if (m_group.onChange)
            setting.onChange.push_back(m_group.onChange);
        setting.kind = kindOf<Member>();
        setting.clearable = (isOptional<Member> && setting.kind != SettingKind::Choice) || isList<Member>;
        setting.get = [memberOf, choices = setting.choices](const Settings& settings) {
            return toValue(memberOf(static_cast<const Owner&>(settings)), choices);
        };
        setting.set = [memberOf, choices = setting.choices](Settings& settings, const Value& value) {
            memberOf(static_cast<Owner&>(settings)) = fromValue<Member>(value, choices);
        };
        m_settings.push_back(std::move(setting));
    }

    [[nodiscard]] const Setting* findModelSetting(std::optional<ListOf> kind) const
    {
        const auto found = std::ranges::find_if(m_settings, [&](const Setting& setting) {
            return setting.kind == SettingKind::Model && (setting.repeatable ? setting.listOf == kind : !kind);
        });
        return found == m_settings.end() ? nullptr : &*found;
    }

    template <class T>
    static constexpr bool isOptional = requires(T member)
    {
        member.has_value();
    };

    template <class T>
    static constexpr bool isList =
        std::is_same_v<T, Counts> || std::is_same_v<T, Patterns> || std::is_same_v<T, Images>;

    template <class T>
    static constexpr SettingKind kindOf()
    {
        if constexpr (isOptional<T>)
            return kindOf<typename T::value_type>();
        return std::is_same_v<T, bool>          ? SettingKind::Toggle
               : std::is_integral_v<T>          ? SettingKind::Integer
               : std::is_same_v<T, double>      ? SettingKind::Number
               : std::is_enum_v<T>              ? SettingKind::Choice
               : std::is_same_v<T, Color>       ? SettingKind::Color
               : std::is_same_v<T, glm::dvec2>  ? SettingKind::Pair
               : std::is_same_v<T, glm::dvec3>  ? SettingKind::Triple
               : std::is_same_v<T, std::string> ? SettingKind::Text
               : std::is_same_v<T, Counts>      ? SettingKind::Counts
               : std::is_same_v<T, Patterns>    ? SettingKind::Patterns
               : std::is_same_v<T, Images>      ? SettingKind::Images
               : std::is_same_v<T, ModelRef>    ? SettingKind::Model
                                                : SettingKind::Image;
    }

    template <class T>
    static Value toValue(const T& member, Choices choices)
    {
        if constexpr (isOptional<T> && kindOf<T>() == SettingKind::Choice)
            return choices[member ? std::size_t(*member) + 1 : 0];
        else if constexpr (isOptional<T>)
            return member ? Value(double(*member)) : Value();
        else if constexpr (isList<T>)
            return member.empty() ? Value() : Value(member);
        else if constexpr (std::is_enum_v<T>)
            return choices[std::size_t(member)];
        else if constexpr (kindOf<T>() == SettingKind::Integer)
            return double(member);
        else
            return member;
    }

    template <class T>
    static T fromValue(const Value& value, Choices choices)
    {
        if constexpr (isOptional<T> && kindOf<T>() == SettingKind::Choice)
            return value == Value(choices[0]) ? T() : fromValue<typename T::value_type>(value, choices.subspan(1));
        else if constexpr (isOptional<T>)
            return std::holds_alternative<double>(value) ? T(fromValue<typename T::value_type>(value, choices)) : T();
        else if constexpr (isList<T>)
            return std::holds_alternative<T>(value) ? std::get<T>(value) : T();
        else if constexpr (std::is_enum_v<T>)
            return T(std::ranges::find(choices, std::get<std::string>(value)) - choices.begin());
        else if constexpr (kindOf<T>() == SettingKind::Integer)
            return T(std::get<double>(value));
        else
            return std::get<T>(value);
    }

    std::vector<Setting> m_settings;
    SettingGroup m_group;
};

/// Makes a Need from a question about one scene's settings.
template <class Owner, class Predicate>
Need when(Predicate predicate, std::string advice = {}, OptionId option = {})
{
    return {
        [predicate](const Settings& settings) { return std::invoke(predicate, static_cast<const Owner&>(settings)); },
        std::move(advice), option};
}

/// Makes a Rule from a change to one scene's settings.
template <class Owner, class Change>
Rule then(Change change)
{
    return [change](Settings& settings) { std::invoke(change, static_cast<Owner&>(settings)); };
}

} // namespace tessera::ui
