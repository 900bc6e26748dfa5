#include "base/text.h"
#include "commands.h"
#include "mesh_output.h"
#include "models/model_job.h"

namespace tessera::app {

bool runSubdivide(const Words& words, Report& report)
{
    Usage usage{
        .name = "tessera subdivide",
        .synopsis = "FILE... [options] [-o MESH | -o DIR/]",
        .summary = "Tessellates a model, and keeps its skin, morph targets, animations and materials. FILE is " +
                   listAlternatives(fileFormats(FileAccess::Read), &FileFormat::extension) +
                   ". Several files, or folders to search, go to the folder that -o names.",
        .options = MeshOutput::options(),
        .mostFiles = SIZE_MAX,
        .examples = {
            "tessera subdivide hero.glb --scheme curved --budget 20000 --except \"*face*\" -o hero_fine.glb",
            "tessera subdivide rock.obj --scheme curved --crease-angle 60 --budget 2000,8000 -o rock.glb",
            "tessera subdivide room.obj --ao --ao-distance 1 --budget 50000 -o room.glb",
            "tessera subdivide hero.glb --level 0 --ao-animate -o hero_shaded.glb",
            "tessera subdivide cage.obj --scheme catmull-clark --level 2 --smooth-uv -o smooth.obj",
            "tessera subdivide grip.stl --displace knurl.png --displace-mapping cylindrical --keep-base -o grip.3mf",
            "tessera subdivide wall.glb --displace bricks.png --bake 512 -o wall_baked.glb",
            "tessera subdivide guard.qc --scheme curved --fit-limits -o hd/",
            "tessera subdivide gun.smd --animation fire.smd --level 0 -o gun.glb",
            "tessera subdivide props/ --scheme curved --format glb -o fine/"}};
    usage.common = {"output", "scheme", "level", "budget", "max-error", "crease-angle", "displace", "ao"};
    usage.options.push_back(
        {.setting = {.name = "measure-error",
                     .help = "Report the error of a level or a longest edge too, which takes longer than making it",
                     .group = "Output"},
         .negatable = true});
    addModelOptions(usage, ModelJob::Subdivide);
    const auto arguments = parseCommand(usage, words, report);
    if (!arguments)
        return false;
    runOnModels(usage, *arguments, report, ModelJob::Subdivide);
    return true;
}

} // namespace tessera::app
