#pragma once

#include "scene/sphere/sphere_settings.h"

namespace tessera::ui {

class SphereScene final : public Scene {
public:
    explicit SphereScene(SceneContext context) : m_context(std::move(context)) {}

    Frame update(const Settings& settings, const FrameInput& input) override;
    std::string handle(const Gesture& gesture, Settings& settings, const FrameInput& input) override;
    [[nodiscard]] std::optional<double> progress() const override { return m_sphere.progress(); }

private:
    struct Built {
        SphereOptions options;
        std::shared_ptr<const Mesh> mesh;
        SphereQuality quality;
    };

    SceneContext m_context;
    Rebuilt<SphereOptions, Built> m_sphere;
    Rebuilt<SphereOptions, std::vector<double>> m_levelErrors;
    int m_adaptiveLevel = -1;
    /// The texture that suits the mesh on show, which lags behind the settings while another is built.
    Look m_look;
};

} // namespace tessera::ui
