#include "support/test_program.h"
#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

namespace {

/// The first line that matches in any source file of the folder, after the file's name; empty if there is none.
QString findLine(const QString& folder, const QString& pattern, const QStringList& spared = {})
{
    const QRegularExpression expression("^.*(" + pattern + ").*$", QRegularExpression::MultilineOption);
    QDirIterator sources(TESSERA_SOURCE_DIR "/" + folder, {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
    if (!sources.hasNext())
        return folder + " has no sources";
    while (sources.hasNext()) {
        QFile file(sources.next());
        if (!file.open(QFile::ReadOnly))
            return file.fileName() + " cannot be read";
        const QRegularExpressionMatch match = expression.match(QString(file.readAll()));
        if (match.hasMatch() && !spared.contains(sources.fileName()))
            return file.fileName() + ": " + match.captured();
    }
    return {};
}

QStringList foldersIn(const QString& folder)
{
    return QDir(TESSERA_SOURCE_DIR "/" + folder).entryList(QDir::Dirs | QDir::NoDotAndDotDot);
}

} // namespace

/// CMake lets any target include any header on its path, so the layering is checked here.
class LayersTest : public QObject {
    Q_OBJECT

private slots:
    void includesOnlyWhatItMay_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("forbidden");
        QTest::newRow("public headers") << "core/include"
                                        << "\"|<(Q|epoxy/|tbb/|hwy/|fmt/|nlohmann/|embree)";
        QTest::newRow("core") << "core/src"
                              << "<(Q|epoxy/|GL/)|\"(frame|scene|render|document|widgets)/";
        QTest::newRow("helpers") << "core/internal"
                                 << "<(Q|epoxy/|GL/)|\"(?!base/)";
        QTest::newRow("frame") << "ui/frame"
                               << "<(Q|epoxy/|GL/)|\"(scene|render|document|widgets)/";
        QTest::newRow("scene") << "ui/scene"
                               << "<(Q|epoxy/|GL/)|\"(render|document|widgets)/";
        QTest::newRow("render") << "ui/render"
                                << "<Q|\"(scene|document|widgets)/";
        QTest::newRow("document") << "ui/document"
                                  << "<(QWidget|QApplication|QOpenGL|epoxy/|GL/)|\"(render|widgets)/";
        QTest::newRow("widgets") << "ui/widgets"
                                 << "<(epoxy/|GL/|QOpenGL\\w*Functions)|\"render/(?!renderer\\.h|render_thread\\.h)";
    }

    void includesOnlyWhatItMay()
    {
        QFETCH(QString, folder);
        QFETCH(QString, forbidden);
        QCOMPARE(findLine(folder, "#include (" + forbidden + ")"), "");
    }

    void coreFoldersDependInOneDirection()
    {
        // Each folder, lowest first, with the public headers that it implements.
        const QList<QStringList> layers = {{"base", "buffer", "error", "image", "job"},
                                           {"mesh", "mesh", "tangents"},
                                           {"model", "model", "pose", "inspect"},
                                           {"measure", "compare"},
                                           {"sphere", "sphere"},
                                           {"lod", "lod"},
                                           {"planet", "planet", "planet_stream", "clouds"},
                                           {"subdivide", "subdivide", "displace"},
                                           {"simplify", "simplify"},
                                           {"images", "image_codec"},
                                           {"bake"},
                                           {"unwrap", "unwrap"},
                                           {"occlusion", "occlusion"},
                                           {"maps", "bake"},
                                           {"formats", "formats"},
                                           {"planet_files", "planet_files", "planet_tileset"},
                                           {"pipeline", "pipeline", "lod_chain"}};
        QCOMPARE(foldersIn("core/src").size(), layers.size());
        for (qsizetype lower = 0; lower < layers.size(); ++lower) {
            for (const QStringList& higher : layers.mid(lower + 1)) {
                const QString pattern =
                    QString("#include (\"%1/|<tessera/(%2)\\.h)").arg(higher[0], higher.mid(1).join('|'));
                QCOMPARE(findLine("core/src/" + layers[lower][0], pattern), "");
            }
        }
    }

    void onlyTheWholeProgramUsesQt()
    {
        const QStringList ofWholeProgram = QDir(TESSERA_SOURCE_DIR "/app/qt").entryList(QDir::Files);
        QCOMPARE(findLine("app", "#include (<Q|\"(qt|render|document|widgets)/)", ofWholeProgram), "");
    }

    void aFormatIsKnownOnlyToItsFolderAndItsRow()
    {
        QStringList formats = foldersIn("core/src/formats");
        formats.removeOne("io"); // which they all share
        for (const QString& folder : formats)
            QCOMPARE(findLine("core/src/formats/" + folder, "#include \"formats/(?!io/|" + folder + "/)\\w+/"), "");
        const QString include = "#include \"formats/(" + formats.join('|') + ")/format\\.h";
        QCOMPARE(findLine("core/src", include, {"format_table.cpp", "reader.cpp", "writer.cpp"}), "");
        for (const char* folder : {"ui", "app", "core/src/pipeline"})
            QCOMPARE(findLine(folder, "\"\\*?\\.(glb|vta|" + formats.join('|') + ")\\b"), "");
    }

    void aSceneIsKnownByNameOnlyToItsFolderAndItsCommand()
    {
        QStringList names = foldersIn("ui/scene");
        for (const QString& name : foldersIn("ui/scene"))
            names << name[0].toUpper() + name.mid(1);
        const QString pattern = QString("scene/(%1)/|\"(%1)\"|\".*\\((%1)\\)").arg(names.join('|'));
        for (const char* folder : {"ui/frame", "ui/render", "ui/document", "ui/widgets"})
            QCOMPARE(findLine(folder, pattern), "");
        QCOMPARE(findLine("app", pattern,
                          {"commands.cpp", "planet_command.cpp", "sphere_command.cpp", "subdivide_command.cpp",
                           "info_command.cpp", "compare_command.cpp", "model_job.cpp", "simplify_command.cpp",
                           "bake_command.cpp", "lod_command.cpp", "model_job.h", "model_report.h", "model_settings.h",
                           "model_settings.cpp", "mesh_output.cpp", "running.cpp"}),
                 "");
    }

    void theLibraryNamesNoFlag() { QCOMPARE(findLine("core", "\".*[ \"]--[a-z]"), ""); }

    /// Since fmt 11, fmt/format.h no longer has it.
    void nothingUsesFmtJoin()
    {
        for (const char* folder : {"core", "ui", "app"})
            QCOMPARE(findLine(folder, "fmt::join"), "");
    }
};

TESSERA_TEST(LayersTest)
#include "layers_test.moc"
