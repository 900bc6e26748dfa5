#include "render/gl/shader_text.h"
#include "support/check.h"
#include "support/command_line.h"

#include <QRegularExpression>

#include <bit>
#include <set>

using namespace tessera;
using namespace tessera::test;

namespace {

using Names = std::vector<std::string>;

Names filesLike(const QString& pattern)
{
    Names names = ui::shaderNames();
    std::erase_if(names, [&](const std::string& name) {
        return !QString::fromStdString(name).contains(QRegularExpression(pattern));
    });
    return names;
}

/// Each is the files of one stage, of which the last says which.
std::vector<Names> everyStage()
{
    const QString pixelMakers = "^(surface|shadow|wireframe)\\.frag$";
    std::vector<Names> stages = {{"terrain_material.glsl", "terrain_lighting.glsl", "terrain.frag"}};
    for (const std::string& file : filesLike("^(?!(surface|shadow|wireframe|terrain)\\.frag).*\\.(vert|geom|frag)$"))
        stages.push_back({file});
    for (const std::string& material : filesLike("^material_")) {
        for (const std::string& lighting : filesLike("^lighting_")) {
            for (const std::string& pixel : filesLike(pixelMakers))
                stages.push_back({material, lighting, pixel});
        }
    }
    return stages;
}

Names switchesOf(const Names& stage)
{
    const QString text = QString::fromStdString(ui::shaderText(stage, {}));
    std::set<std::string> found;
    for (const auto& match : QRegularExpression("(?:#ifn?def |defined\\()(\\w+)").globalMatch(text)) {
        if (!text.contains("#define " + match.captured(1) + "\n"))
            found.insert(match.captured(1).toStdString());
    }
    return {found.begin(), found.end()};
}

/// Every choice of up to six switches. Of more, those with up to two on or off, as none is nested deeper.
std::vector<Names> variantsOf(const Names& switches)
{
    const int count = int(switches.size());
    std::vector<Names> variants;
    for (unsigned chosen = 0; chosen < 1U << count; ++chosen) {
        if (const int on = std::popcount(chosen); count > 6 && on > 2 && on < count - 2)
            continue;
        Names& defines = variants.emplace_back();
        for (int index = 0; index < count; ++index) {
            if ((chosen >> index & 1) != 0)
                defines.push_back(switches[index]);
        }
    }
    return variants;
}

bool isEverAskedFor(const Names& stage, const Names& defines)
{
    const auto isHeat = [](const std::string& name) { return name.starts_with("HEAT_"); };
    const auto has = [&](const char* name) { return std::ranges::count(defines, name) > 0; };
    const auto heatMaps = std::ranges::count_if(defines, isHeat);
    const bool isModel = has("MODEL") || stage[0] == "material_model.glsl" || stage[0] == "material_occlusion.glsl";
    return heatMaps <= (isModel ? 0 : 1);
}

} // namespace

class ShadersTest : public QObject {
    Q_OBJECT

private slots:
    /// GLSL leaves it undefined, and drivers differ.
    void noSmoothstepRunsBackwards()
    {
        const QRegularExpression call(R"(smoothstep\((-?[\d.]+), (-?[\d.]+),)");
        int calls = 0;
        for (const QFileInfo& shader : QDir(TESSERA_SOURCE_DIR "/resources/shaders").entryInfoList(QDir::Files)) {
            for (const QRegularExpressionMatch& match : call.globalMatch(Sandbox().read(shader.filePath()))) {
                QVERIFY2(match.captured(1).toDouble() < match.captured(2).toDouble(), qPrintable(shader.fileName()));
                ++calls;
            }
        }
        VERIFY_BELOW(10, calls);
    }

    void aStrictCompilerTakesEveryVariant()
    {
        std::size_t checked = 0;
        for (const Names& stage : everyStage()) {
            const Sandbox sandbox;
            QStringList files;
            for (const Names& defines : variantsOf(switchesOf(stage))) {
                QStringList name;
                for (const Names& part : {defines, stage})
                    std::ranges::transform(part, std::back_inserter(name), QString::fromStdString);
                if (isEverAskedFor(stage, defines))
                    files << sandbox.write(name.join('+'), ui::shaderText(stage, defines).c_str());
            }
            const Outcome outcome = sandbox.runProgram(TESSERA_GLSLANG, QStringList("--quiet") + files);
            QVERIFY2(outcome.status == 0,
                     qPrintable(outcome.out.mid(std::max<qsizetype>(outcome.out.indexOf("ERROR") - 200, 0), 600)));
            checked += std::size_t(files.size());
        }
        VERIFY_BELOW(1000, checked);
    }

    /// After it, derivatives are undefined, and so is every lookup in a texture with mipmaps.
    void nothingIsComputedAfterADiscard()
    {
        for (const Names& stage : everyStage()) {
            const QString text = QString::fromStdString(ui::shaderText(stage, {}));
            if (const qsizetype discard = text.indexOf("discard;"); discard >= 0) {
                QVERIFY2(discard > text.indexOf("void main()"), stage.back().c_str());
                QVERIFY2(!text.mid(discard).contains(QRegularExpression("\\b(?!vec)\\w+\\(")), stage.back().c_str());
            }
        }
    }
};

TESSERA_TEST(ShadersTest)
#include "shaders_test.moc"
