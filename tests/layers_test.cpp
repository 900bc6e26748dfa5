#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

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
        QTest::newRow("frame") << "ui/frame"
                               << "<(Q|epoxy/|GL/)|\"(scene|render|document|widgets)/";
        QTest::newRow("scene") << "ui/scene"
                               << "<(Q|epoxy/|GL/)|\"(render|document|widgets)/";
        QTest::newRow("render") << "ui/render"
                                << "<Q|\"(scene|document|widgets)/";
        QTest::newRow("document") << "ui/document"
                                  << "<(QWidget|QApplication|QOpenGL|epoxy/|GL/)|\"(render|widgets)/";
        QTest::newRow("widgets") << "ui/widgets"
                                 << "<(epoxy/|GL/|QOpenGL\\w*Functions)|\"render/(?!renderer\\.h)";
    }

    void includesOnlyWhatItMay()
    {
        QFETCH(QString, folder);
        QFETCH(QString, forbidden);
        const QRegularExpression pattern("#include (" + forbidden + ").*");
        QDirIterator sources(TESSERA_SOURCE_DIR "/" + folder, {"*.h", "*.cpp"}, QDir::Files,
                             QDirIterator::Subdirectories);
        QVERIFY(sources.hasNext());
        while (sources.hasNext()) {
            QFile file(sources.next());
            QVERIFY(file.open(QFile::ReadOnly));
            const QRegularExpressionMatch match = pattern.match(QString(file.readAll()));
            QVERIFY2(!match.hasMatch(), qPrintable(file.fileName() + ": " + match.captured()));
        }
    }
};

QTEST_APPLESS_MAIN(LayersTest)
#include "layers_test.moc"
