#include "formats/3mf/names.h"
#include "formats/3mf/package.h"
#include "formats/read_model.h"
#include "support/check.h"

#include <tessera/inspect.h>

using namespace tessera;
using namespace tessera::test;

class ThreeMfTest : public QObject {
    Q_OBJECT

    static constexpr const char* wedge =
        R"(<object id="1" name="wedge"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x=" +1e0 " y="0" z="0"/>
        <vertex x="0" y="2" z="0"/><vertex x="0" y="0" z="3"/></vertices><triangles><triangle v1="0" v2="2" v3="1"/>
        <triangle v1="0" v2="1" v3="3"/><triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3"/></triangles></mesh></object>)";

    static QString modelPart(const QString& resources, const QString& items)
    {
        return QString(
                   R"(<model xmlns="%1" xmlns:p="%2" requiredextensions="p"><resources>%3</resources><build>%4</build></model>)")
            .arg(threemf::coreSpace.data(), threemf::productionSpace.data(), resources, items);
    }

    static ReadResult read(const QString& root, const QString& other = {}, const ReadOptions& options = {})
    {
        const std::string relationships =
            fmt::format(R"(<Relationships><Relationship Target="./3d/Root.model" Type="{}"/></Relationships>)",
                        threemf::modelRelation);
        const std::array parts = {root.toStdString(), other.toStdString()};
        const std::string bytes = threemf::pack(std::vector<threemf::PackedPart>{{"_rels/.rels", relationships},
                                                                                 {"3D/root.model", parts[0]},
                                                                                 {"3D/Objects/a.model", parts[1]}},
                                                {});
        return readModelBytes("a.3mf", Buffer<char>(bytes), options, {});
    }

private slots:
    /// Each part numbers its objects by itself.
    void objectsMayBeInPartsOfTheirOwn()
    {
        const QString twice = R"(<object id="1"><components><component p:path="/3D/Objects/a.model" objectid="1"/>
            <component p:path="/3D/Objects/a.model" objectid="1" transform="2 0 0 0 1 0 0 0 1 10 0 0"/></components></object>)";
        const ReadResult result = read(modelPart(twice, R"(<item objectid="1"/>)"), modelPart(wedge, ""));
        QCOMPARE(result.model.shapes.at(0).name, "wedge");
        VERIFY_NEAR(measureSolid(result.model).volume, 3.0, 1e-6);
        VERIFY_NEAR(measureSolid(result.model).size, glm::dvec3(12, 3, 2), 1e-6);
        QVERIFY(result.warnings.empty());
    }

    void faultsAreNamed_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("message");
        const auto add = [](const char* from, const char* to, const char* message) {
            QTest::newRow(to) << from << to << message;
        };
        add(R"(y="2")", R"(y="2,5")",
            "line 2 of './3d/Root.model': the y of <vertex> should be a finite number with a decimal point, but is "
            "'2,5'");
        add(R"(y="2")", R"(y="1e39")", "finite number");
        add(R"(y="2")", R"(w="2")", "<vertex> lacks y");
        add(R"(v1="1")", R"(v1="4")", "vertex 4 is out of range");
        add(R"(v1="1")", R"(v1="-1")", "should be an index");
        add(R"(objectid="1")", R"(objectid="2")", "refers to object 2");
        add(R"(objectid="1")", R"(objectid="1" transform="1 0 0")", "12 finite numbers");
        add(R"(objectid="1")", R"(objectid="1" p:path="/b.model")", "lacks the part '/b.model'");
        add("<mesh>", R"(<components><component objectid="1"/></components><mesh>)", "64 deep");
        add("</resources>", R"(<object id="1"/></resources>)", "used twice");
        add("</mesh>", "</mash>", "not XML");
        add("<model ", R"(<model unit="mile" )", "'mile'");
        add("<model ", "<!DOCTYPE model><model ", "DOCTYPE");
        add(R"(requiredextensions="p")", R"(xmlns:s="urn:secure" requiredextensions="p s")",
            "needs the extension 'urn:secure'");
    }

    void faultsAreNamed()
    {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, message);
        VERIFY_CONTAINS(
            thrown<FileError>([&] { return read(modelPart(wedge, R"(<item objectid="1"/>)").replace(from, to)); }),
            message);
    }

    void aPartThatUnpacksPastTheLimitIsRefused()
    {
        const std::string text(1000, ' ');
        std::string bytes = threemf::pack(std::vector<threemf::PackedPart>{{"_rels/.rels", text}}, {});
        constexpr std::size_t sizeInDirectory = 24;
        const auto readWithStatedSize = [&](std::uint32_t size) {
            std::memcpy(&bytes[bytes.find("PK\x01\x02") + sizeInDirectory], &size, sizeof size);
            return readModelBytes("a.3mf", Buffer<char>(bytes), {}, {});
        };
        VERIFY_CONTAINS(thrown<LimitError>([&] { return readWithStatedSize(3'000'000'000); }), "2 GiB");
        VERIFY_CONTAINS(thrown<FileError>([&] { return readWithStatedSize(10); }), "damaged");
    }

    void aMissingMaterialIsWarnedOf()
    {
        const ReadResult result =
            read(modelPart(wedge, R"(<item objectid="1"/>)").replace(R"(v1="1")", R"(v1="1" pid="7" p1="0")"));
        QCOMPARE(summarize(result.model).triangles, 4U);
        VERIFY_CONTAINS(QString::fromStdString(result.warnings.at(0)), "a material that the file lacks");
    }

    void whatIsOnlyUntidyIsRead()
    {
        const QString clean = modelPart(wedge, R"(<item objectid="1"/>)");
        const auto warningsFor = [&](const QString& from, const QString& to) {
            const ReadResult result = read(QString(clean).replace(from, to));
            return summarize(result.model).triangles == 4 ? int(result.warnings.size()) : -1;
        };
        QCOMPARE(warningsFor(threemf::coreSpace.data(), threemf::draftSpace.data()), 0);
        QCOMPARE(warningsFor("<model ", R"(<model unit="Millimeter" )"), 0);
        QCOMPARE(warningsFor(R"(v1="1")", R"(v1="1" pid="1" p1="-1")"), 1);
        QCOMPARE(
            warningsFor("<resources>", "<resources><basematerials id='2'><base displaycolor='#F00'/></basematerials>"),
            1);
    }

    void unusedTrianglesCountTowardsTheLimit()
    {
        const QString many = QString(R"(<triangle v1="0" v2="1" v3="2"/>)").repeated(70'000) + "</triangles>";
        VERIFY_CONTAINS(thrown<LimitError>([&] {
                            return read(modelPart(wedge, "").replace("</triangles>", many), {}, {.maxTriangles = 1000});
                        }),
                        "limit");
    }
};

TESSERA_TEST(ThreeMfTest)
#include "threemf_test.moc"
