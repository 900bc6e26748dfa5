#include "formats/smd/qc/script.h"

#include "base/files.h"
#include "base/text.h"
#include "formats/smd/qc/preprocessor.h"
#include "formats/smd/qc/sequence_parser.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace tessera::qc {
namespace {

bool isOnlySources(const std::string& command)
{
    static const std::set<std::string> commands = {
        "$animation",     "$cdmaterials", "$collisionjoints", "$collisionmodel", "$contents", "$definebone",
        "$hboxset",       "$ikchain",     "$illumposition",   "$includemodel",   "$lod",      "$model",
        "$poseparameter", "$pushd",       "$staticprop",      "$surfaceprop",    "$upaxis"};
    return commands.contains(command);
}

class ScriptParser {
public:
    explicit ScriptParser(SourceTree& tree) : m_tree(tree), m_sequences(tree, m_script, m_folder) {}

    Script run()
    {
        const std::vector<Token> words = preprocess(m_tree);
        for (Statement& statement : splitIntoStatements(words, m_tree)) {
            const std::string command = lowerCase(statement.command().text);
            if (std::ranges::any_of(command, [](unsigned char byte) { return byte <= ' ' || byte >= 127; }))
                m_tree.fail(statement.command().spot, fmt::format("the command {} has a character that no compiler "
                                                                  "takes, such as a no-break space. Type it again.",
                                                                  excerpt(command)));
            m_script.hasSourceCommands |= isOnlySources(command);
            if (!readFolders(command, statement) && !readMeshes(command, statement) &&
                !readAnimations(command, statement) && !readPlacing(command, statement)) {
                noteFilesOf(command, statement);
                m_script.otherCommands.insert(command);
            }
            if (m_script.lodPlace.blocks.empty() && !m_script.lodPlace.shadow)
                m_script.lodPlace.folder = m_folder;
        }
        return std::move(m_script);
    }

private:
    // Each of the next four returns whether the command was one of its own.

    bool readFolders(const std::string& command, Statement& statement)
    {
        if (command == "$cd") {
            m_script.folder = m_folder = m_tree.folderNamedBy(statement.argument("a folder"), "");
        } else if (command == "$pushd") {
            m_pushed.push_back(m_folder);
            m_folder = m_tree.folderNamedBy(statement.argument("a folder"), m_folder);
        } else if (command == "$popd" && !m_pushed.empty()) {
            m_folder = m_pushed.back();
            m_pushed.pop_back();
        } else if (command == "$cdtexture") {
            while (statement.hasArgument())
                m_script.textureFolders.push_back(m_tree.folderNamedBy(statement.argument("a folder"), ""));
        } else if (command == "$cdmaterials") {
            while (statement.hasArgument())
                m_script.materialFolders.push_back(relativePathOf(statement.argument("a folder").text));
        } else {
            return command == "$modelname";
        }
        return true;
    }

    bool readMeshes(const std::string& command, Statement& statement)
    {
        if (command != "$body" && command != "$model" && command != "$bodygroup")
            return false;
        Group& group = m_script.groups.emplace_back(Group{statement.argument("a name").text});
        if (command != "$bodygroup") {
            readFlexes(statement, group.bodies.emplace_back(readBody(statement)));
            return true;
        }
        while (const Token* word = statement.next()) {
            if (lowerCase(word->text) == "studio")
                group.bodies.push_back(readBody(statement));
            else if (lowerCase(word->text) == "blank")
                group.bodies.emplace_back();
        }
        return true;
    }

    bool readAnimations(const std::string& command, Statement& statement)
    {
        if (command == "$sequence")
            m_sequences.readSequence(statement);
        else if (command == "$animation")
            m_sequences.readAnimation(statement);
        else if (command == "$cmdlist")
            m_sequences.readOptionList(statement);
        else if (command == "$append" || command == "$prepend" || command == "$continue")
            m_sequences.readAddition(statement);
        else
            return false;
        return true;
    }

    bool readPlacing(const std::string& command, Statement& statement)
    {
        if (command == "$scale") {
            m_script.scale = readScale(statement);
        } else if (command == "$origin") {
            keepEarlierSequencesInPlace();
            m_script.origin = glm::dvec3{statement.number("x"), statement.number("y"), statement.number("z")};
            m_script.rotation = statement.hasArgument() ? statement.number("an angle") : m_script.rotation;
        } else if (command == "$upaxis") {
            const std::string axis = lowerCase(statement.argument("an axis").text);
            const double angle = axis.ends_with('z') ? 0 : glm::radians(axis.starts_with('-') ? -90.0 : 90.0);
            m_script.upright =
                glm::rotate(glm::dmat4(1), angle, axis.ends_with('x') ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0));
        } else if (command == "$renamebone") {
            const std::string name = statement.argument("a bone's name").text;
            m_script.renamedBones.try_emplace(name, statement.argument("its new name").text);
        } else {
            return false;
        }
        return true;
    }

    /// An `$origin` is for the sequences after it.
    void keepEarlierSequencesInPlace()
    {
        for (Sequence& sequence : m_script.sequences) {
            for (Animation& animation : sequence.animations)
                animation.playback =
                    Playback{.origin = m_script.origin, .rotation = m_script.rotation}.overriddenBy(animation.playback);
        }
    }

    /// For a command that adds nothing to the model, but whose files the compiler needs.
    void noteFilesOf(const std::string& command, Statement& statement)
    {
        if (command == "$collisionmodel" || command == "$collisionjoints") {
            m_script.collisionMeshes.push_back(readMention(statement, ".smd"));
            while (const Token* word = statement.next()) {
                if (lowerCase(word->text) == "$addconvexsrc")
                    m_script.collisionMeshes.push_back(readMention(statement, ".smd"));
            }
        } else if (command == "$lod" || command == "$shadowlod") {
            readLod(statement);
        } else if (command == "$texturegroup") {
            statement.skipArguments(1);
            while (const Token* word = statement.next())
                m_script.otherTextures.push_back(word->text);
        } else if (command == "$texrendermode") {
            m_script.otherTextures.push_back(statement.argument("a texture").text);
        } else if (command == "$proceduralbones") {
            copyUnread(statement, ".vrd");
        }
    }

    /// Only the compiler needs it. Its extension must be right, since nothing else tells it from any other file.
    void copyUnread(Statement& statement, std::string_view extension)
    {
        const Token& name = statement.argument("a file");
        const std::optional<std::size_t> file = m_tree.find(name, m_folder, extension);
        if (file && lowerExtension(m_tree.pathOf(*file)) == extension)
            m_tree.read(*file, [](const Input&) { return true; });
        else
            m_tree.warn(name.spot, fmt::format("there is no {} file {}, which the compiler will need.", extension,
                                               excerpt(name.text)));
    }

    Mention readMention(Statement& statement, std::string_view extension)
    {
        const Token& name = statement.argument("a file");
        return {m_tree.require(name, m_folder, extension), name};
    }

    double readScale(Statement& statement)
    {
        const double scale = statement.number("a scale");
        if (std::abs(scale) < 1e-6 || std::abs(scale) > 1e6)
            m_tree.fail(statement.command().spot, "the scale must be from a millionth to a million. Correct it.");
        return scale;
    }

    Body readBody(Statement& statement)
    {
        Body body{readMention(statement, ".smd"), m_script.scale};
        while (statement.hasArgument() && (statement.peek() == "reverse" || statement.peek() == "scale")) {
            if (lowerCase(statement.argument("an option").text) == "reverse")
                body.isReversed = true;
            else
                body.scale = readScale(statement);
        }
        return body;
    }

    /// Returns its place in the body's list.
    std::size_t readFlexFile(Statement& statement, Body& body)
    {
        const Mention vta = readMention(statement, ".vta");
        const auto isIt = [&](const FlexFile& known) { return known.vta.file == vta.file; };
        const auto index = std::size_t(std::ranges::find_if(body.flexFiles, isIt) - body.flexFiles.begin());
        if (index == body.flexFiles.size())
            body.flexFiles.push_back({vta});
        return index;
    }

    /// The options of a `$model`.
    void readFlexes(Statement& statement, Body& body)
    {
        std::optional<std::size_t> current;
        while (const Token* word = statement.next()) {
            const std::string option = lowerCase(word->text);
            if (option == "flexfile") {
                current = readFlexFile(statement, body);
            } else if (option == "flex" || option == "flexpair" || option == "defaultflex" || option == "eyelid") {
                const std::string name = option == "defaultflex" ? "default" : statement.argument("a name").text;
                statement.skipArguments(option == "flexpair" ? 1 : 0);
                const std::optional<std::size_t> file =
                    statement.depth() == 0 || option == "eyelid" ? readFlexFile(statement, body) : current;
                if (file)
                    nameFrames(statement, name, body.flexFiles[*file]);
            } else if (option == "vcafile") {
                copyUnread(statement, ".vca");
            } else {
                statement.skipArguments();
            }
        }
    }

    static void nameFrames(Statement& statement, const std::string& name, FlexFile& file)
    {
        while (statement.hasArgument() && !statement.peek().starts_with("flex")) {
            const std::string option = lowerCase(statement.argument("an option").text);
            if (option == "frame")
                file.names[statement.integer("a frame")] = name;
            else if (option == "lowerer" || option == "raiser")
                file.names.try_emplace(statement.integer("a frame"), fmt::format("{}_{}", name, option));
        }
    }

    void readLod(Statement& statement)
    {
        Spot whole = statement.command().spot;
        const Spot& last = statement.lastWord().spot;
        whole.end = last.end;
        whole.isInMacro |= last.isInMacro || last.file != whole.file;
        if (lowerCase(statement.command().text) == "$lod")
            m_script.lodPlace.blocks.push_back(whole);
        else
            m_script.lodPlace.shadow = whole;
        while (const Token* word = statement.next()) {
            if (lowerCase(word->text) != "replacemodel") {
                statement.skipArguments();
                continue;
            }
            const Token& name = statement.argument("a reference");
            // The compiler then does not open the second file either.
            if (lowerCase(name.text) == "blank" || statement.peek() == "blank") {
                statement.skipArguments(1);
                continue;
            }
            m_script.lods.push_back({findReference(name), readMention(statement, ".smd")});
        }
    }

    /// By the name that it was given, as the folder may have changed since. The script itself stands for none.
    [[nodiscard]] std::size_t findReference(const Token& name) const
    {
        const auto stemOf = [](const Token& word) {
            return lowerCase(relativePathOf(word.text).replace_extension().string());
        };
        for (const Group& group : m_script.groups) {
            for (const Body& body : group.bodies) {
                if (body.reference && stemOf(body.reference->name) == stemOf(name))
                    return body.reference->file;
            }
        }
        return 0;
    }

    SourceTree& m_tree;
    Script m_script;
    std::filesystem::path m_folder;
    std::vector<std::filesystem::path> m_pushed;
    SequenceParser m_sequences;
};

} // namespace

Script parseScript(SourceTree& tree)
{
    return ScriptParser(tree).run();
}

} // namespace tessera::qc
