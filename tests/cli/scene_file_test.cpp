#include "scene/scene_file.h"
#include "support/check.h"
#include "support/command_line.h"
#include "support/offscreen_scene.h"

#include <QJsonDocument>
#include <QTest>

using namespace tessera;
using namespace tessera::test;

class SceneFileTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    QByteArray picture(const QString& arguments)
    {
        return m_sandbox.run("render --size 160x120 -o picture.png " + arguments).status == 0
                   ? m_sandbox.read("picture.png")
                   : arguments.toUtf8();
    }

private slots:
    /// Users have files like these. Never change them; add new ones for a new version.
    void version1OpensWhole_data()
    {
        QTest::addColumn<QString>("flags");
        const auto quoted = [](const char* name) { return '"' + dataFile(name) + '"'; };
        QTest::newRow("sphere") << "--base icosahedron --method great-circle --frequency 7 --texture " +
                                       quoted("version1/stripes.png") +
                                       " --decal-at 20,-15 --orbit 30,10 --color #c04080 --time 2";
        QTest::newRow("field")
            << "--layout scatter --no-saving --count 50 --variation 2 --color-by level --wire-overlay --time 1.5";
        QTest::newRow("mesh")
            << quoted("awkward-names.smd") + " --animation " + quoted("awkward-names-wave.smd") +
                   " --lighting classic --scheme curved --max-edge 0.4 --bone prop --skeleton --time 0.04";
        QTest::newRow("planet")
            << "--preset toy --seed 5 --camera 10,20,300 --heading 40 --pitch -35 --samples 0 --pixel-error 2 --time 3";
    }

    void version1OpensWhole()
    {
        QFETCH(QString, flags);
        const QString path = dataFile(QString("version1/%1.tessera").arg(QTest::currentDataTag()));
        QVERIFY(picture('"' + path + '"') == picture(QTest::currentDataTag() + (" " + flags)));

        Diagnostics warnings;
        const ui::SavedScene saved = ui::readScene(path.toStdString(), {}, {}, warnings);
        ui::writeScene(saved, m_sandbox.path("again.tessera").toStdString());
        const QJsonObject before = QJsonDocument::fromJson(m_sandbox.read(path))["settings"].toObject();
        const QJsonObject after = QJsonDocument::fromJson(m_sandbox.read("again.tessera"))["settings"].toObject();
        for (const QString& name : before.keys())
            QVERIFY2(saved.settings->table().find(name.toStdString())->isFile() || after[name] == before[name],
                     qPrintable(name));
        QVERIFY(picture("again.tessera") == picture('"' + path + '"'));
    }

    /// Each picture is what release 0.2.0 drew of its scene. The tolerance is for other drivers.
    void storedScenesLookAsTheyDid()
    {
        for (const QString version : {"version1/", "version2/"}) {
            for (const QString scene : {"sphere", "field", "mesh", "planet"}) {
                const QString stem = dataFile(version + scene);
                // The light of the air is no part of what a scene stores.
                const QString flags = scene == "planet" ? "--no-atmosphere" : "";
                QCOMPARE(
                    m_sandbox.run(QString("render \"%1.tessera\" %2 --size 96x72 -o now.png").arg(stem, flags)).status,
                    0);
                const int differing =
                    differingPixels(QImage(m_sandbox.path("now.png")), QImage(stem + "-picture.png"), 12);
                QVERIFY2(differing < 70, qPrintable(QString("%1: %2 pixels").arg(stem).arg(differing)));
            }
        }
    }

    void anOlderSceneKeepsTheDefaultsThatItReliedOn()
    {
        for (const auto& [scene, flag] : {std::pair("mesh", " --lighting classic"),
                                          {"field", " --layout scatter --no-saving"},
                                          {"planet", " --preset earthlike"}}) {
            const QString text = R"({"version": %1, "scene": "%2", "settings": {}})";
            m_sandbox.write("old.tessera", text.arg(2).arg(scene).toUtf8());
            m_sandbox.write("new.tessera", text.arg(3).arg(scene).toUtf8());
            const QByteArray old = picture("old.tessera");
            QVERIFY(old == picture(QString(scene) + flag));
            QVERIFY(old != picture("new.tessera"));
        }
    }

    void aDesignedPlanetIsSavedAndExported()
    {
        QImage sketch(64, 32, QImage::Format_RGB32);
        sketch.fill(Qt::green);
        QVERIFY(sketch.save(m_sandbox.path("all land.png")));
        const QString plain = "planet --relief 0.02";
        const auto colorMap = [&](const QString& flags) {
            const Outcome outcome = m_sandbox.run(plain + " --map color --size 64x32 --force -o map.png " + flags);
            return outcome.status == 0 ? m_sandbox.read("map.png") : QByteArray();
        };
        const QByteArray usualMap = colorMap("");
        const QByteArray usualPicture = picture(plain);
        for (const auto& [name, value] : {std::pair("ocean", "0.2"),
                                          {"temperature", "-10"},
                                          {"rainfall", "0.2"},
                                          {"palette", "\"rust\""},
                                          {"sketch", "\"all land.png\""}}) {
            const QString flag = QString(" --%1 %2").arg(name, value);
            const QByteArray map = colorMap(flag);
            QVERIFY2(!map.isEmpty() && map != usualMap, name);
            const QString text = R"({"version": 3, "scene": "planet", "settings": {"relief": 0.02, "%1": %2}})";
            const std::string path = m_sandbox.write("own.tessera", text.arg(name, value).toUtf8()).toStdString();
            Diagnostics warnings;
            ui::writeScene(ui::readScene(path, {}, {}, warnings), path);
            const QByteArray saved = picture("own.tessera");
            QVERIFY2(saved != usualPicture && saved == picture(plain + flag), name);
        }
    }

    void flagsOverrideAndOrdinaryEditsAreHarmless()
    {
        const QByteArray plain = m_sandbox.read(dataFile("version1/field.tessera"));
        m_sandbox.write("é/My Field.TESSERA",
                        "\xef\xbb\xbf" + QByteArray(plain).replace("\n", " \r\n\r\n").replace("  ", "\t"));
        QVERIFY(picture("\"é/My Field.TESSERA\" --count 9") ==
                picture("field --layout scatter --no-saving --count 9 --variation 2 --color-by level --wire-overlay "
                        "--time 1.5"));
    }

    void missingFilesAreNamedAndRemembered()
    {
        for (const auto& [name, missing] :
             {std::pair("sphere.tessera", "stripes.png"), std::pair("mesh.tessera", "awkward-names.smd")}) {
            const std::string moved = m_sandbox.write(name, m_sandbox.read(dataFile("version1/") + name)).toStdString();
            const Outcome outcome = m_sandbox.run(QString("render %1 --size 32x32 -o a.png").arg(name));
            QCOMPARE(outcome.status, 0);
            VERIFY_CONTAINS(outcome.err, missing);
            Diagnostics warnings;
            ui::writeScene(ui::readScene(moved, {}, {}, warnings), moved);
            VERIFY_CONTAINS(m_sandbox.read(name), missing);
        }
    }

    void badScenesAreRefusedUntouched()
    {
        const QByteArray plain = m_sandbox.read(dataFile("version1/field.tessera"));
        const auto with = [&](const char* from, const char* to) { return QByteArray(plain).replace(from, to); };
        const std::pair<QByteArray, const char*> cases[] = {
            {with("\"version\": 1", "\"version\": 4"), "newer release"},
            {plain.left(200), "cut short"},
            {"[]", "no Tessera scene"},
            {with("\"count\": 50", "\"count\": -1"), "count must be"},
            {with("\"fov\": 45", "\"fov\": 45,5"), "decimal comma"},
            {with("\"texture\": null", "\"texture\": 7"), "texture must be"},
            {with("\"field\"", "\"torus\""), "sphere, field"},
            {QByteArray(200, '['), "128"}};
        for (const auto& [bytes, cause] : cases) {
            m_sandbox.write("bad.tessera", bytes);
            const Outcome outcome = m_sandbox.run("render bad.tessera -o a.png");
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.err, QRegularExpression(QString("bad.tessera.*") + cause));
            QCOMPARE(m_sandbox.read("bad.tessera"), bytes);
        }
    }

    void transparentPicturesLeaveOutTheBackground()
    {
        for (const QString scene : {"sphere", "planet"}) {
            const QImage image = QImage::fromData(picture(scene + " --transparent"));
            QCOMPARE(qAlpha(image.pixel(2, 2)), 0);
            QCOMPARE(image.pixel(80, 60), QImage::fromData(picture(scene)).pixel(80, 60));
        }
    }
};

TESSERA_TEST(SceneFileTest)
#include "scene_file_test.moc"
