#pragma once

#include "formats/smd/qc/script.h"
#include "formats/smd/qc/statement.h"

namespace tessera::qc {

/// Reads the commands about animations, which refer to each other by name.
class SequenceParser {
public:
    /// `folder` is where files are looked for, and changes as the script goes on.
    SequenceParser(SourceTree& tree, Script& script, const std::filesystem::path& folder)
        : m_tree(tree), m_script(script), m_folder(folder)
    {
    }

    void readSequence(Statement& statement);
    void readAnimation(Statement& statement);
    /// `$cmdlist`: options that animations share.
    void readOptionList(Statement& statement);
    /// `$append` and its like: more options for an earlier sequence or animation.
    void readAddition(Statement& statement);

private:
    /// A word that is no option adds an animation, if there is a list for them.
    void readOptions(Statement& statement, Playback& playback, std::vector<Animation>* animations);
    /// False if it is none.
    bool readOption(const std::string& option, Statement& statement, Playback& playback);
    [[nodiscard]] std::optional<Animation> findEarlier(const std::string& name) const;
    [[nodiscard]] std::optional<Animation> findAnimation(const Token& name);

    SourceTree& m_tree;
    Script& m_script;
    const std::filesystem::path& m_folder;
    /// These three are by name, in lower case.
    std::map<std::string, Animation> m_animations;
    std::map<std::string, std::size_t> m_sequences;
    std::map<std::string, Playback> m_optionLists;
};

} // namespace tessera::qc
