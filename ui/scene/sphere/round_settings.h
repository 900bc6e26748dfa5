#pragma once

#include "scene/scene.h"

namespace tessera::ui {

/// What the Sphere and the Field have in common.
class RoundSettings : public Settings {
public:
    /// All but the frequency.
    [[nodiscard]] SphereOptions sphereOptions(std::uint64_t maxTriangles) const;
    [[nodiscard]] bool showsTexture() const;
    [[nodiscard]] SurfaceStyle texturedStyle(const SceneContext& context) const;

    /// Centres the decal on a direction in the sphere's own frame, and says where that is.
    std::string placeDecal(const glm::dvec3& direction);

    std::string perform(Command command) override;

    SphereBase base = SphereBase::Octahedron;
    SphereMethod method = SphereMethod::Recursive;
    double radius = 1;
    SphereFit fit = SphereFit::Inscribed;
    SphereMapping mapping = SphereMapping::Decal;
    glm::dvec2 decalAt{0};
    double decalAngle = 60;
};

extern const std::vector<std::string> baseNames;
extern const std::vector<std::string> methodNames;

/// Starts the group, with the base and the method.
void addConstructionSettings(SettingTable& table);
Setting fitSetting();

/// The setting `level`, less its member.
Setting levelSetting(const std::string& help);

/// Throws LimitError if `copies` spheres of that level are too many triangles.
void requireLevel(SphereBase base, int level, int copies, std::uint64_t maxTriangles);

/// After addTextureSettings(), since a new image picks its mapping.
void addMappingSettings(SettingTable& table);

} // namespace tessera::ui
