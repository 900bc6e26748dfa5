#include "formats/smd/script_writer.h"

#include "base/os.h"
#include "base/text.h"
#include "formats/engine.h"
#include "formats/smd/names.h"

namespace tessera::smd {
namespace {

/// GoldSrc's compiler adds the extension itself, and takes a name that starts like "loop" or "node" for an option.
std::string fileInScript(const std::string& file, Engine engine)
{
    return engine == Engine::GoldSrc ? "./" + os::pathOf(file).stem().string() : file;
}

std::string flexLines(const ScriptOutline& outline, Output& output)
{
    // The oldest compiler's limit.
    constexpr std::size_t mostControllers = 64;
    UniqueNames names(limitsOf(Engine::Source).sequenceName);
    names.take("default");
    std::string frames;
    std::string rules;
    for (std::size_t flex = 0; flex < outline.flexes.size(); ++flex) {
        // In a rule, a digit would start a number.
        const std::string plain = plainName(outline.flexes[flex]);
        const std::string name = names.take(plain[0] >= '0' && plain[0] <= '9' ? "flex" + plain : plain);
        frames += fmt::format("\t\tflex \"{}\" frame {}\r\n", name, flex + 1);
        if (flex < mostControllers)
            rules += fmt::format("\tflexcontroller phoneme range 0 1 \"{0}\"\r\n\t%{0} = {0}\r\n", name);
    }
    if (outline.flexes.size() > mostControllers)
        output.warn("only the first 64 flexes get a controller, which is all that every compiler takes.");
    return fmt::format("\tflexfile \"{}\" {{\r\n\t\tdefaultflex frame 0\r\n{}\t}}\r\n{}", outline.flexFile, frames,
                       rules);
}

std::string sequenceLines(const ScriptOutline& outline, Output& output)
{
    // Both compilers need one.
    if (outline.sequences.empty())
        return fmt::format("$sequence \"idle\" \"{}\"\r\n", fileInScript(outline.reference, outline.engine));
    UniqueNames names(limitsOf(outline.engine).sequenceName);
    std::string lines;
    for (const auto& [wanted, file] : outline.sequences) {
        const std::string name = names.take(wanted.empty() ? "animation" : plainName(wanted, "-"));
        if (!wanted.empty() && name != wanted)
            output.warn(fmt::format("the animation {} is the sequence {}.", singleLine(wanted), name));
        lines += fmt::format("$sequence \"{}\" \"{}\" fps {:g}\r\n", name, fileInScript(file, outline.engine),
                             output.options.fps);
    }
    return lines;
}

} // namespace

std::string makeScript(const ScriptOutline& outline, Output& output)
{
    const std::string stem = output.path().stem().string();
    if (stem != singleLine(stem) || stem.find('"') != stem.npos)
        throw OptionError(output.path().string() +
                          ": a QC cannot name a file with a quote or a control character. Choose another name.");
    const std::string reference = fileInScript(outline.reference, outline.engine);
    std::string script = fmt::format("$modelname \"{}.mdl\"\r\n", stem);
    if (outline.engine == Engine::GoldSrc)
        script += "$cd \".\"\r\n$cdtexture \".\"\r\n";
    else
        script += fmt::format("$cdmaterials \"{}/\"\r\n", outline.materialFolder);
    if (outline.flexes.empty())
        script += fmt::format("$body \"body\" \"{}\"\r\n", reference);
    else
        script += fmt::format("$model \"body\" \"{}\" {{\r\n{}}}\r\n", reference, flexLines(outline, output));
    for (const std::string& texture : outline.maskedTextures)
        script += fmt::format("$texrendermode \"{}\" masked\r\n", texture);
    return script + outline.lodBlocks + sequenceLines(outline, output);
}

} // namespace tessera::smd
