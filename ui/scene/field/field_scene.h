#pragma once

#include "scene/field/crowd.h"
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
    [[nodiscard]] std::optional<double> progress() const override
    {
        return m_crowd.progress() ? m_crowd.progress() : m_lodChain.progress();
    }

private:
    struct Placement {
        glm::vec3 centre;
        /// For a model, the share of its pixels that its level has. The level below has the rest.
        float morph;
        std::int8_t level = -1;
        bool visible;
    };

    Frame drawField(const FieldSettings& settings, const FrameInput& input);
    bool requestLodChain(const FieldSettings& settings);
    /// Fills m_placements and the report, and returns whether a sphere wants a level that is not built yet.
    bool place(const FieldSettings& settings, const FrameInput& input, Frame& frame);
    void addSpheres(const FieldSettings& settings, Frame& frame) const;
    void addModels(const FieldSettings& settings, double clock, Frame& frame) const;
    /// Of one sphere or model at the highest level that the settings allow.
    [[nodiscard]] double mostTriangles(const FieldSettings& settings) const;

    SceneContext m_context;
    AsyncValue<std::pair<SphereOptions, int>, SphereLodChain> m_lodChain;
    AsyncChain<std::shared_ptr<const Crowd>> m_crowd;
    /// Levels above this take real time and memory, so they are built only once a sphere needs them.
    int m_topLevelNeeded = 7;
    std::vector<Placement> m_placements;
};

} // namespace tessera::ui
