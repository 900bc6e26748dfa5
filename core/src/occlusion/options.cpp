#include "occlusion/options.h"

#include <tessera/error.h>
#include <tessera/inspect.h>

namespace tessera::inline occlusion {

void requireOcclusionStrength(double strength)
{
    if (!(strength >= 0 && strength <= 1))
        throw OptionError("The occlusion option strength must be from 0 to 1.");
}

void requireMoment(const Model& model, int clip, double seconds)
{
    if (clip < -1 || clip >= int(model.clips.size()))
        throw OptionError("The occlusion option clip must be one of the model's clips, or -1.");
    if (std::isnan(seconds))
        throw OptionError("The occlusion option seconds must be a number.");
}

void validate(const OcclusionOptions& options, const Model& model)
{
    if (options.rays < 1)
        throw OptionError("The occlusion option rays must be 1 or more.");
    if (options.distance && !(*options.distance > 0))
        throw OptionError("The occlusion option distance must be above 0.");
    requireMoment(model, options.clip, options.seconds);
    requireOcclusionStrength(options.strength);
    if (options.maxError && !(*options.maxError >= 0.002 && *options.maxError <= 1))
        throw OptionError("The occlusion option maxError must be from 0.002 to 1.");
    if (options.textureSize && (*options.textureSize < 1 || *options.textureSize > 8192))
        throw OptionError("The occlusion option textureSize must be from 1 to 8192.");
    if (options.motionTargets && (*options.motionTargets < 1 || *options.motionTargets > 64))
        throw OptionError("The occlusion option motionTargets must be from 1 to 64.");
    if (options.textureSize && options.motionTargets)
        throw OptionError("An image cannot move. Leave out the occlusion option textureSize, or bake one pose.");
    if (options.textureSize && options.maxError)
        throw OptionError("An image needs no triangles for its shadows. Leave out the occlusion option textureSize or "
                          "the occlusion option maxError.");
    if (!options.ignore.empty())
        static_cast<void>(chooseParts(model, {}, options.ignore));
}

} // namespace tessera::inline occlusion
