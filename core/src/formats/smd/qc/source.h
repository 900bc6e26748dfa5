#pragma once

#include "formats/smd/qc/script.h"
#include "formats/smd/skeleton.h"

namespace tessera::qc {

/// What it takes to write one of the model's shapes back into its file.
struct Reference {
    struct Flexes {
        std::size_t file;
        std::int64_t firstTime;
        /// Its frames, among the shape's morph targets.
        std::size_t firstTarget;
        std::size_t targets;
    };

    std::size_t file = 0;
    std::vector<smd::Bone> bones;
    smd::Motion motion;
    /// For each of the model's bones: the file's, or −1.
    std::vector<int> boneInFile;
    bool hasLinkLists = false;
    double scale = 1;
    bool isReversed = false;
    std::vector<Flexes> flexes;
    /// Where the script also names the file as a collision mesh or a level of detail, which must stay coarse.
    std::vector<Token> coarseUses;
    /// As the script first names it.
    Token name;
};

class QcSource final : public ModelSource {
public:
    void remember(Model& model) override
    {
        ModelSource::remember(model);
        shapesAsRead = model.shapes;
    }

    Tree tree;
    LodPlace lodPlace;
    /// These two are for each shape of `original`.
    std::vector<Reference> references;
    std::vector<Shape> shapesAsRead;
    /// Those that were not found, other skins' too.
    std::vector<std::string> missingTextures;
};

} // namespace tessera::qc
