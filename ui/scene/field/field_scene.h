#pragma once

#include "scene/field/field_settings.h"
#include "scene/scene_type.h"

#include <tessera/lod.h>

namespace tessera::ui {

class FieldScene final : public Scene {
public:
    static SceneType type();

    explicit FieldScene(SceneContext context) : m_context(std::move(context)) {}

    Frame update(const Settings& settings, const FrameInput& input) override;
    std::string handle(const Gesture& gesture, Settings& settings, const FrameInput& input) override;
    [[nodiscard]] Export prepareExport(const Settings& settings, const FrameInput& input) const override;
    [[nodiscard]] std::optional<double> progress() const override { return m_lodChain.progress(); }

private:
    struct Placement {
        glm::vec3 centre;
        float morph;
        std::int8_t level = -1;
        bool visible;
    };

    bool requestLodChain(const FieldSettings& settings);
    /// Fills m_placements and the report, and returns whether a sphere wants a level that is not built yet.
    bool place(const FieldSettings& settings, const FrameInput& input, Frame& frame);
    void batch(const FieldSettings& settings, Frame& frame) const;

    SceneContext m_context;
    AsyncValue<std::pair<SphereOptions, int>, SphereLodChain> m_lodChain;
    /// Levels above this take real time and memory, so they are built only once a sphere needs them.
    int m_topLevelNeeded = 7;
    std::vector<Placement> m_placements;
};

} // namespace tessera::ui
