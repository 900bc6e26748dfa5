#include "formats/3mf/slicer_settings.h"

#include "formats/3mf/xml.h"

namespace tessera::threemf {

/// From PrusaSlicer's name for it, or from that of Bambu Studio and Orca.
static std::string roleOf(std::string_view type)
{
    return type == "ModelPart" || type == "normal_part"              ? ""
           : type == "NegativeVolume" || type == "negative_part"     ? "negative volume"
           : type == "SupportBlocker" || type == "support_blocker"   ? "support blocker"
           : type == "SupportEnforcer" || type == "support_enforcer" ? "support enforcer"
                                                                     : "modifier";
}

std::map<ResourceId, SlicerObject> readSlicerSettings(const Input& input, const Package& package)
{
    std::map<ResourceId, SlicerObject> objects;
    SlicerObject* object = nullptr;
    SlicerPart* part = nullptr;
    const auto visit = [&](const Element& element, const Prefixes&) {
        const std::string_view key = element.name == "metadata" ? element.find("key").value_or("") : "";
        const std::string_view value = element.find("value").value_or("");
        if (element.name == "object") {
            object = &objects[element.index("id")];
        } else if (object && element.name == "volume") {
            part = &object->runs.emplace_back(SlicerPart{.first = element.index("firstid"),
                                                         .end = std::size_t{element.index("lastid")} + 1,
                                                         .tag = element.tag});
        } else if (object && element.name == "part") {
            part = &(object->components[element.index("id")] = {
                         .role = roleOf(element.find("subtype").value_or("normal_part"))});
        } else if (object && key == "name") {
            (part ? part->name : object->name) = value;
        } else if (part && key == "volume_type") {
            part->role = roleOf(value);
        } else if (part && key == "modifier" && value == "1" && part->role.empty()) {
            part->role = "modifier";
        }
    };
    const auto leave = [&](std::string_view name, std::size_t) {
        part = name == "volume" || name == "part" || name == "object" ? nullptr : part;
        object = name == "object" ? nullptr : object;
    };
    for (const std::string_view name : {prusaSettings, std::string_view("Metadata/model_settings.config")}) {
        if (package.has(name))
            parseXml(input, package, std::string(name), visit, leave);
    }
    return objects;
}

} // namespace tessera::threemf
