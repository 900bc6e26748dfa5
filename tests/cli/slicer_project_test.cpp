#include "support/check.h"
#include "support/command_line.h"

#include <QJsonArray>
#include <QXmlStreamReader>
#include <glm/glm.hpp>
#include <zip.h>

#include <map>

using namespace tessera::test;

namespace {

constexpr const char* modelPart = "3D/3dmodel.model";
constexpr const char* prusaSettings = "Metadata/Slic3r_PE_model.config";

using Archive = std::unique_ptr<zip_t, decltype(&zip_close)>;

QByteArray partOf(const QString& path, const char* name)
{
    const Archive archive(zip_open(qPrintable(path), ZIP_RDONLY, nullptr), zip_close);
    zip_stat_t entry;
    if (!archive || zip_stat(archive.get(), name, 0, &entry) != 0)
        return {};
    QByteArray bytes(qsizetype(entry.size), '\0');
    zip_file_t* file = zip_fopen(archive.get(), name, 0);
    zip_fread(file, bytes.data(), entry.size);
    zip_fclose(file);
    return bytes;
}

void putPart(const QString& path, const char* name, const QByteArray& bytes)
{
    const Archive archive(zip_open(qPrintable(path), 0, nullptr), zip_close);
    zip_file_add(archive.get(), name, zip_source_buffer(archive.get(), bytes.data(), zip_uint64_t(bytes.size()), 0),
                 ZIP_FL_OVERWRITE);
}

/// The attributes of each element of that name.
QList<QXmlStreamAttributes> elementsIn(const QByteArray& xml, const QString& name)
{
    QList<QXmlStreamAttributes> found;
    for (QXmlStreamReader reader(xml); !reader.atEnd();) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == name)
            found << reader.attributes();
    }
    return found;
}

QStringList valuesIn(const QByteArray& xml, const QString& element, const QString& attribute)
{
    QStringList values;
    for (const QXmlStreamAttributes& attributes : elementsIn(xml, element))
        values << attributes.value(attribute).toString();
    return values;
}

struct WrittenTriangle {
    QXmlStreamAttributes attributes;
    glm::ivec3 vertices;
    glm::dmat3 corners;

    [[nodiscard]] glm::dvec3 area() const { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0; }
};

/// Of a file with one mesh.
QList<WrittenTriangle> trianglesOf(const QString& path)
{
    const QByteArray xml = partOf(path, modelPart);
    const QList<QXmlStreamAttributes> vertices = elementsIn(xml, "vertex");
    QList<WrittenTriangle> triangles;
    for (const QXmlStreamAttributes& attributes : elementsIn(xml, "triangle")) {
        WrittenTriangle& triangle = triangles.emplace_back(WrittenTriangle{attributes, {}, {}});
        for (int k = 0; k < 3; ++k) {
            triangle.vertices[k] = attributes.value(QString("v%1").arg(k + 1)).toInt();
            const QXmlStreamAttributes& at = vertices.at(triangle.vertices[k]);
            triangle.corners[k] = {at.value("x").toDouble(), at.value("y").toDouble(), at.value("z").toDouble()};
        }
    }
    return triangles;
}

/// The triangles of each, as PrusaSlicer divides them.
QList<QList<WrittenTriangle>> volumesOf(const QString& path)
{
    const QList<WrittenTriangle> all = trianglesOf(path);
    QList<QList<WrittenTriangle>> volumes;
    for (const QXmlStreamAttributes& volume : elementsIn(partOf(path, prusaSettings), "volume")) {
        const int first = volume.value("firstid").toInt();
        volumes << all.mid(first, volume.value("lastid").toInt() + 1 - first);
    }
    return volumes;
}

double volumeOf(const QList<WrittenTriangle>& triangles)
{
    double sum = 0;
    for (const WrittenTriangle& triangle : triangles)
        sum += glm::determinant(triangle.corners) / 6;
    return sum;
}

bool isManifold(const QList<WrittenTriangle>& triangles)
{
    std::map<std::pair<int, int>, int> edges;
    for (const WrittenTriangle& triangle : triangles) {
        for (int k = 0; k < 3; ++k)
            ++edges[{triangle.vertices[k], triangle.vertices[(k + 1) % 3]}];
    }
    return std::ranges::all_of(edges, [&](const auto& edge) {
        return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
    });
}

} // namespace

class SlicerProjectTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    /// Returns the output's path, or nothing if the command fails.
    [[nodiscard]] QString refined(const QString& name, const QString& flags = {}) const
    {
        const Outcome outcome = m_sandbox.run(QString("subdivide %1.3mf %2 --force -o out.3mf").arg(name, flags));
        return outcome.status == 0 ? m_sandbox.path("out.3mf") : QString();
    }

private slots:
    void initTestCase() { m_sandbox.copyIn("printing"); }

    void partsKeepTheirShapesTypesAndExtruders_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"screw-hole", "two-extruders", "touching-parts"})
            QTest::newRow(name) << name;
    }

    void partsKeepTheirShapesTypesAndExtruders()
    {
        QFETCH(QString, name);
        const QString input = m_sandbox.path(name + ".3mf");
        const QString output = refined(name);
        QCOMPARE(valuesIn(partOf(output, prusaSettings), "metadata", "value"),
                 valuesIn(partOf(input, prusaSettings), "metadata", "value"));
        const QList<QList<WrittenTriangle>> before = volumesOf(input);
        const QList<QList<WrittenTriangle>> after = volumesOf(output);
        QCOMPARE(after.size(), 2);
        QCOMPARE(after[0].size(), 4 * before[0].size());
        for (qsizetype volume = 0; volume < after.size(); ++volume) {
            QVERIFY(isManifold(after[volume]));
            VERIFY_NEAR(volumeOf(after[volume]), volumeOf(before[volume]), 1e-2);
        }
    }

    void aNegativeVolumeIsNeverDisplacedNorSolid()
    {
        const QList<QList<WrittenTriangle>> before = volumesOf(m_sandbox.path("screw-hole.3mf"));
        const QList<QList<WrittenTriangle>> after =
            volumesOf(refined("screw-hole", "--displace-pattern waves --max-error 0.1"));
        QCOMPARE(after.size(), 2);
        VERIFY_BELOW(volumeOf(before[0]) + 10, volumeOf(after[0]));
        QVERIFY(std::ranges::equal(after[1], before[1], {}, &WrittenTriangle::corners, &WrittenTriangle::corners));

        const Outcome toStl = m_sandbox.run("subdivide screw-hole.3mf -o plate.stl");
        VERIFY_CONTAINS(toStl.err, "screw hole");
        QCOMPARE(m_sandbox.run("info plate.stl --json").json()["size"].toArray()[2], 6);
    }

    void aReliefLeavesTheMouthOfANegativeVolumeOpen()
    {
        const QList<QList<WrittenTriangle>> volumes =
            volumesOf(refined("screw-hole", "--displace-pattern waves --displace-height 1 --nozzle 1"));
        glm::dvec3 low(HUGE_VAL);
        glm::dvec3 high(-HUGE_VAL);
        for (const WrittenTriangle& triangle : volumes.value(1)) {
            low = glm::min(low, triangle.corners[0]);
            high = glm::max(high, triangle.corners[0]);
        }
        double highest = 0;
        for (const WrittenTriangle& triangle : volumes.value(0)) {
            const glm::dvec3 at = triangle.corners[0];
            highest = std::max(highest, at.z);
            if (glm::distance(glm::dvec2(at), glm::dvec2(low + high) / 2.0) < 0.45 * (high.x - low.x))
                VERIFY_BELOW(at.z, 6.15);
        }
        VERIFY_BELOW(6.8, highest);
    }

    void defaultSizesSuitAPartAndNotThePlate()
    {
        const auto reportFor = [&](const char* apart) {
            const QString input = m_sandbox.write("variant.3mf", m_sandbox.read("unprintable.3mf"));
            putPart(input, modelPart, partOf(input, modelPart).replace(" 30 0 0", apart));
            return m_sandbox.run("subdivide variant.3mf --displace-pattern waves --nozzle 2 --json").json();
        };
        const QJsonObject close = reportFor(" 40 0 0");
        const QJsonObject distant = reportFor(" 400 0 0");
        VERIFY_NEAR(distant["triangles"].toDouble() / close["triangles"].toDouble(), 1.0, 0.3);
        VERIFY_NEAR(distant["max_error"].toDouble() / close["max_error"].toDouble(), 1.0, 0.3);
    }

    void objectsKeepTheirTypesAndPrintFlags()
    {
        QCOMPARE(valuesIn(partOf(refined("type-other"), modelPart), "object", "type"),
                 QStringList({"model", "other", "model"}));
        QCOMPARE(valuesIn(partOf(refined("unprintable"), modelPart), "item", "printable"), QStringList({"1", "0"}));
    }

    void paintingFollowsTheNewTriangles_data()
    {
        QTest::addColumn<QString>("attribute");
        QTest::addColumn<QString>("flags");
        QTest::newRow("PrusaSlicer") << "slic3rpe:mmu_segmentation"
                                     << "--level 2";
        QTest::newRow("Bambu Studio") << "paint_color"
                                      << "--max-edge 3";
        QTest::newRow("a relief") << "slic3rpe:custom_supports"
                                  << "--displace-pattern waves --nozzle 1";
    }

    void paintingFollowsTheNewTriangles()
    {
        QFETCH(QString, attribute);
        QFETCH(QString, flags);
        const QString input = m_sandbox.write("variant.3mf", m_sandbox.read("painted.3mf"));
        putPart(input, modelPart, partOf(input, modelPart).replace("slic3rpe:mmu_segmentation", attribute.toUtf8()));
        double fromAbove = 0;
        for (const WrittenTriangle& triangle : trianglesOf(refined("variant", flags))) {
            if (!triangle.attributes.hasAttribute(attribute))
                continue;
            QCOMPARE(triangle.attributes.value(attribute).toString(), "8");
            VERIFY_BELOW(0, triangle.area().z);
            fromAbove += triangle.area().z;
        }
        VERIFY_NEAR(fromAbove, 400.0, 1e-2);
    }

    void otherPartsOfThePackageStayAsTheyAre()
    {
        const QString input = m_sandbox.write("variant.3mf", m_sandbox.read("two-extruders.3mf"));
        const QByteArray settings = "; layer_height = 0.15\n";
        putPart(input, "Metadata/Slic3r_PE.config", settings);
        QCOMPARE(partOf(refined("variant"), "Metadata/Slic3r_PE.config"), settings);
    }
};

TESSERA_TEST(SlicerProjectTest)
#include "slicer_project_test.moc"
