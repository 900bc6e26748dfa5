#pragma once

#include <tessera/model.h>

namespace tessera::ui::sample {

/// The first nodes of the built-in figure. Saved scenes hold their names, and those of the clips.
enum Joint {
    Hips,
    Chest,
    Head,
    LeftArm,
    LeftForearm,
    RightArm,
    RightForearm,
    LeftThigh,
    LeftShin,
    RightThigh,
    RightShin
};

/// Its morph targets.
enum Morph { Breathe, Blink };

std::vector<Node> makeSkeleton();

std::vector<Clip> makeClips(int morphingNode);

} // namespace tessera::ui::sample
