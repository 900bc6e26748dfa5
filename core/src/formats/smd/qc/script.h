#pragma once

#include "formats/smd/qc/source_tree.h"

#include <glm/glm.hpp>

#include <array>

namespace tessera::qc {

/// A file of the tree, and where the script names it.
struct Mention {
    std::size_t file = 0;
    Token name;
};

struct FlexFile {
    Mention vta;
    /// By the frame's time.
    std::map<int, std::string> names;
};

struct Body {
    /// None for a blank.
    std::optional<Mention> reference;
    double scale = 1;
    bool isReversed = false;
    std::vector<FlexFile> flexFiles;
};

/// A `$body` or a `$model` is a group of one.
struct Group {
    std::string name;
    std::vector<Body> bodies;
};

/// How the frames of a file are played. What is not given is as the script or the animation has it.
struct Playback {
    struct Base {
        std::size_t file;
        int time;
    };

    std::optional<double> fps;
    /// The first and the last time.
    std::optional<std::array<int, 2>> frames;
    std::optional<glm::dvec3> origin;
    /// Degrees about Z.
    std::optional<double> rotation;
    /// What is subtracted, to leave a change that the engine adds to another pose.
    std::optional<Base> base;
    bool isDelta = false;

    /// With what that one gives in place of its own.
    [[nodiscard]] Playback overriddenBy(const Playback& other) const;
};

struct Animation {
    std::size_t file = 0;
    Playback playback;
};

struct Sequence {
    Token name;
    /// Several are blended.
    std::vector<Animation> animations;
    Playback playback;
};

/// Where a script's levels of detail stand, or would.
struct LodPlace {
    /// Each `$lod`, from its command to its last brace.
    std::vector<Spot> blocks;
    /// It has to be the last level.
    std::optional<Spot> shadow;
    /// What names are relative to at the first of those, or else at the end.
    std::filesystem::path folder;
};

/// What Tessera needs of a QC.
struct Script {
    struct Replacement {
        std::size_t reference;
        Mention lod;
    };

    std::vector<Group> groups;
    std::vector<Sequence> sequences;
    /// Those of `$animation`, which no sequence need use.
    std::vector<std::size_t> animationFiles;
    std::vector<Replacement> lods;
    LodPlace lodPlace;
    std::vector<Mention> collisionMeshes;
    std::map<std::string, std::string> renamedBones;

    /// `$cd`, `$cdtexture` and `$cdmaterials`.
    std::filesystem::path folder;
    std::vector<std::filesystem::path> textureFolders;
    std::vector<std::filesystem::path> materialFolders;
    /// Of other skins.
    std::vector<std::string> otherTextures;

    double scale = 1;
    glm::dvec3 origin{0};
    double rotation = 0;
    /// Turns the files' up axis to Z.
    glm::dmat4 upright{1};

    bool hasSourceCommands = false;
    /// Those whose meaning a Model does not hold.
    std::set<std::string> otherCommands;
};

Script parseScript(SourceTree& tree);

} // namespace tessera::qc
