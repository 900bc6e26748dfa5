#include "formats/smd/qc/sequence_parser.h"

#include "base/text.h"

#include <sstream>
#include <utility>

namespace tessera::qc {
namespace {

/// For an option whose arguments go on until the next option.
constexpr std::size_t openEnded = SIZE_MAX;

/// How many arguments each option of either compiler has, so that no argument is taken for a file.
const std::map<std::string, std::size_t>& argumentCounts()
{
    static const std::map<std::string, std::size_t> counts = [] {
        const std::pair<std::size_t, const char*> lists[] = {
            {0, "animation autoik autoplay deform delta fudgeloop hidden ignorescale keyvalues lineardelta local loop "
                "looping "
                "mirror noanimation noanimblock noanimblockstall noautoik noblend nocull noforceloop post predelta "
                "realtime "
                "reverse snap spline splinedelta worldrelative worldspace xfade "
                "x y z xr yr zr lx ly lz lxr lyr lzr lm lq ax ay az axr ayr azr"},
            {1, "activitymodifier actmod addlayer alignto blendcenter blendcomp blendref blendwidth cmdlist compress "
                "counterrotate derivative entryphase exitphase fadein fadeout fps match motionrollback node numframes "
                "posecycle poseparameter rootdriver rotate rotateto scale startloop weightlist worldspaceblend "
                "worldspaceblendloop"},
            {2, "activity alignboneto animtag fixuploop frame frames presubtract rtransition subtract transition"},
            {3, "angles blend calcblend event iklock origin pivot"},
            {5, "blendlayer"},
            {openEnded, "align alignbone appendanim bonedriver counterrotateto forceboneposrot ikfixup ikrule "
                        "localhierarchy matchblend walkalign walkalignto walkframe"}};
        std::map<std::string, std::size_t> all;
        for (const auto& [count, options] : lists) {
            std::istringstream words(options);
            for (std::string option; words >> option;)
                all[option] = count;
        }
        return all;
    }();
    return counts;
}

bool isOption(const std::string& word)
{
    return argumentCounts().contains(word) || word.starts_with("act_");
}

void skipOption(const std::string& option, Statement& statement)
{
    const std::size_t count = option.starts_with("act_") ? 1 : argumentCounts().at(option);
    if (option == "keyvalues" || (option == "activitymodifier" && !statement.hasArgument()))
        statement.skipBlock();
    else
        statement.skipArguments(count == openEnded ? 1 : count);
    while (count == openEnded && statement.hasArgument() && !isOption(statement.peek()))
        statement.skipArguments(1);
}

} // namespace

Playback Playback::overriddenBy(const Playback& other) const
{
    return {other.fps ? other.fps : fps,          other.frames ? other.frames : frames,
            other.origin ? other.origin : origin, other.rotation ? other.rotation : rotation,
            other.base ? other.base : base,       isDelta || other.isDelta};
}

void SequenceParser::readSequence(Statement& statement)
{
    Sequence& sequence = m_script.sequences.emplace_back(Sequence{statement.argument("the sequence's name")});
    m_sequences.try_emplace(lowerCase(sequence.name.text), m_script.sequences.size() - 1);
    readOptions(statement, sequence.playback, &sequence.animations);
}

void SequenceParser::readAnimation(Statement& statement)
{
    const std::string name = lowerCase(statement.argument("the animation's name").text);
    const Token* file = statement.next();
    if (!file)
        m_tree.fail(statement.command().spot, "expected the animation's file, but the line ends. Complete it.");
    Animation& animation = m_animations[name] = {m_tree.require(*file, m_folder, ".smd")};
    m_script.animationFiles.push_back(animation.file);
    readOptions(statement, animation.playback, nullptr);
}

void SequenceParser::readOptionList(Statement& statement)
{
    readOptions(statement, m_optionLists[lowerCase(statement.argument("the list's name").text)], nullptr);
}

void SequenceParser::readAddition(Statement& statement)
{
    const std::string name = lowerCase(statement.argument("a sequence's name").text);
    if (const auto found = m_sequences.find(name); found != m_sequences.end()) {
        Sequence& sequence = m_script.sequences[found->second];
        readOptions(statement, sequence.playback, &sequence.animations);
    } else if (const auto animation = m_animations.find(name); animation != m_animations.end()) {
        readOptions(statement, animation->second.playback, nullptr);
    }
}

std::optional<Animation> SequenceParser::findEarlier(const std::string& name) const
{
    if (const auto found = m_animations.find(lowerCase(name)); found != m_animations.end())
        return found->second;
    const auto found = m_sequences.find(lowerCase(name));
    if (found == m_sequences.end() || m_script.sequences[found->second].animations.empty())
        return std::nullopt;
    return m_script.sequences[found->second].animations[0];
}

std::optional<Animation> SequenceParser::findAnimation(const Token& name)
{
    if (m_animations.contains(lowerCase(name.text)))
        return findEarlier(name.text);
    // In GoldSrc, a sequence's name never stands for its file, and often is that of another's.
    const std::optional<std::size_t> file = m_tree.find(name, m_folder, ".smd");
    return file ? Animation{m_tree.require(name, m_folder, ".smd")} : findEarlier(name.text);
}

bool SequenceParser::readOption(const std::string& option, Statement& statement, Playback& playback)
{
    if (option == "fps") {
        playback.fps = statement.number("a frame rate");
    } else if (option == "frame" || option == "frames") {
        playback.frames = {statement.integer("the first frame"), statement.integer("the last frame")};
    } else if (option == "origin") {
        playback.origin = glm::dvec3{statement.number("x"), statement.number("y"), statement.number("z")};
    } else if (option == "rotate") {
        playback.rotation = statement.number("an angle");
    } else if (option == "subtract" || option == "presubtract") {
        const std::optional<Animation> base = findEarlier(statement.argument("an animation's name").text);
        const int frame = statement.integer("a frame");
        if (base)
            playback.base = {base->file, frame + (base->playback.frames ? (*base->playback.frames)[0] : 0)};
    } else if (option == "delta" || option == "predelta") {
        playback.isDelta = true;
    } else if (option == "cmdlist") {
        playback = playback.overriddenBy(m_optionLists[lowerCase(statement.argument("a list's name").text)]);
    } else if (isOption(option)) {
        skipOption(option, statement);
    } else {
        return false;
    }
    return true;
}

void SequenceParser::readOptions(Statement& statement, Playback& playback, std::vector<Animation>* animations)
{
    bool isFirst = true;
    while (const Token* word = statement.next()) {
        // One compiler's option may be the name of a file for the other, and the file mostly comes first.
        const bool mayBeFile =
            std::exchange(isFirst, false) && animations && animations->empty() && findAnimation(*word);
        if ((!mayBeFile && readOption(lowerCase(word->text), statement, playback)) || !animations)
            continue;
        const bool looksLikeAFile = word->isQuoted || word->text.find_first_of("/\\.") != std::string::npos;
        if (const std::optional<Animation> animation = findAnimation(*word))
            animations->push_back(*animation);
        else if (!word->isQuoted && numberIn(word->text))
            continue;
        else if (animations->empty() || looksLikeAFile)
            m_tree.require(*word, m_folder, ".smd");
        else
            m_tree.warn(word->spot,
                        fmt::format("{} is no file and no known option, so it is passed over.", excerpt(word->text)));
    }
}

} // namespace tessera::qc
