#include "base/files.h"
#include "formats/io/bytes.h"
#include "formats/io/text_reader.h"
#include "support/block_figure.h"
#include "support/check.h"
#include "support/command_line.h"

#include <tessera/formats.h>
#include <tessera/subdivide.h>

#include <QJsonArray>
#include <QJsonDocument>

#include <random>

using namespace tessera;
using namespace tessera::test;

/// Large files are read and written in pieces, and where those are cut must not show.
class LargeFilesTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    [[nodiscard]] Model read(const QString& name, const std::string& bytes) const
    {
        return readModel(m_sandbox.write(name, QByteArray::fromStdString(bytes)).toStdString()).model;
    }

    static std::vector<Mesh> meshesOf(const Model& model)
    {
        std::vector<Mesh> meshes;
        for (const Shape& shape : model.shapes) {
            for (const Primitive& primitive : shape.primitives)
                meshes.push_back(primitive.mesh);
        }
        return meshes;
    }

    /// A piece then ends `offset` bytes after the end of `head`, give or take one line's end.
    static std::string withCutAt(const std::string& head, const std::string& body, std::size_t offset)
    {
        return head + std::string(bytesInAChunk - offset, ' ') + "\n" + body;
    }

    /// A strip whose vertices lie anywhere, and follow up to `places` bones with weights that often tie.
    static Model randomlySkinned(std::uint32_t vertices, std::size_t places)
    {
        std::mt19937 engine(vertices);
        Model model = blockFigure();
        model.clips.clear();
        Mesh& mesh = model.shapes[0].primitives[0].mesh = {.influencesPerVertex = places};
        for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
            mesh.positions.push_back(glm::vec3(engine(), engine(), engine()) / 1e9F - glm::vec3(1, 2, 3));
            for (std::uint32_t place = 0; place < places; ++place)
                mesh.influences.push_back({place + vertex % 3, float(engine() % 4)});
            if (vertex >= 2)
                mesh.triangles.push_back({vertex - 2, vertex - 1, vertex});
        }
        normalizeInfluences(mesh);
        return model;
    }

    /// Of an attribute in a.gltf.
    [[nodiscard]] QJsonValue accessorOf(const QString& name) const
    {
        const QJsonDocument tree = QJsonDocument::fromJson(m_sandbox.read("a.gltf"));
        return tree["accessors"][tree["meshes"][0]["primitives"][0]["attributes"][name].toInt()];
    }

    template <class Number>
    [[nodiscard]] std::vector<Number> numbersOf(const QString& name) const
    {
        const QJsonDocument tree = QJsonDocument::fromJson(m_sandbox.read("a.gltf"));
        const QJsonValue view = tree["bufferViews"][accessorOf(name)["bufferView"].toInt()];
        const QByteArray bytes = m_sandbox.read("a.bin").mid(view["byteOffset"].toInt(), view["byteLength"].toInt());
        std::vector<Number> numbers(std::size_t(bytes.size()) / sizeof(Number));
        std::memcpy(numbers.data(), bytes.data(), std::span(numbers).size_bytes());
        return numbers;
    }

private slots:
    void anObjMayBeCutAnywhere()
    {
        const std::string head = "v 0 0 0\nv 1 0 0\nvt 0 0\nvn 0 0 1\n";
        const std::string body = "v 0 1 0 1 0 0\r\nvt 1 1\nf -3/-2/-1 -2/-1/-1 \\ \n\\\n 3/1/1 # c\no b\nv 1 1 \\\n0\n"
                                 "f 1 2 -1 -2\nt crease 2/1/0 \\\n0 1 2\ng c\nf 5 1 2#x\nv 2 2 2";
        const std::vector<Mesh> whole = meshesOf(read("a.obj", head + body));
        QCOMPARE(whole.size(), 3U);
        for (std::size_t offset = 0; offset < head.size() + body.size() + 3; ++offset)
            QVERIFY2(meshesOf(read("a.obj", withCutAt(head, body, offset))) == whole,
                     qPrintable(QString::number(offset)));
    }

    void anSmdMayBeCutAnywhere()
    {
        const std::string head = "version 3\nnodes\n0 \"a\" -1\n1 \"b\" 0\nend\nskeleton\ntime 0\n0 0 0 0 0 0 0\n1 0 0 "
                                 "0 0 0 0\nend\ntriangles\n";
        const std::string two = "0 0 0 0 0 0 1 0 0\n0 1 0 0 0 0 1 1 0\n";
        const std::string body =
            "m\n" + two + "0 0 1 0 0 0 1 0 1\n// c\n\nend\n" + two + "// d\n+1 0 2 0 0 0 1 0 1\nm\n" + two +
            "0 0 3 0 0 0 1 0 1 2 0 0.5 1 0.5 2 0.5 0.5\nend\ntriangles\nm\n" + two + "1 0 4 0 0 0 1 0 1\nend\n";
        const std::vector<Mesh> whole = meshesOf(read("a.smd", head + body));
        QCOMPARE(whole.size(), 2U);
        QCOMPARE(whole[0].triangles.size(), 3U);
        QCOMPARE(whole[0].positions.size(), 5U);
        for (std::size_t offset = 0; offset < body.size() + 3; ++offset)
            QVERIFY2(meshesOf(read("a.smd", withCutAt(head, body, offset))) == whole,
                     qPrintable(QString::number(offset)));
    }

    void theFirstFaultIsNamedWithItsLine_data()
    {
        QTest::addColumn<QString>("first");
        for (const char* line : {"v 1 2 x", "f 1 2 -999999", "3 4 5", "f 1 2 3/x"})
            QTest::newRow(line) << line;
    }

    void theFirstFaultIsNamedWithItsLine()
    {
        QFETCH(QString, first);
        const QByteArray many = QByteArray("v 1 2 3\n").repeated(200'000);
        const QByteArray text = many + first.toUtf8() + "\nv 1\n" + many + "v y\n";
        VERIFY_CONTAINS(thrown<FileError>([&] { return read("a.obj", text.toStdString()); }), "a.obj:200001:");
    }

    void threadsDoNotChangeAFile_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"a.glb", "a.ply", "a.stl", "a.obj", "a.smd"})
            QTest::newRow(name) << name;
    }

    void threadsDoNotChangeAFile()
    {
        QFETCH(QString, name);
        const Model model = subdivide(blockFigure(), {.scheme = Scheme::Curved, .level = 1});
        const Model fine = subdivide(model, {.level = 4});
        const std::string path = m_sandbox.path(name).toStdString();
        writeModel(fine, path, {}, {.threads = 1});
        const std::string alone = readFile(path);
        writeModel(fine, path);
        QVERIFY(readFile(path) == alone);

        const std::vector<Mesh> back = meshesOf(readModel(path).model);
        QVERIFY(back == meshesOf(readModel(path, {}, {.threads = 1}).model));
        const Mesh& given = fine.shapes[0].primitives[0].mesh;
        QCOMPARE(back[0].triangles.size(), given.triangles.size());
        for (std::size_t index = 0; index < given.triangles.size(); ++index) {
            for (int k = 0; k < 3; ++k)
                VERIFY_NEAR(back[0].positions[back[0].triangles[index][k]], given.positions[given.triangles[index][k]],
                            1e-5F);
        }
    }

    void gltfHasTheLargestInfluencesFirst()
    {
        for (std::size_t places = 1; places <= 6; ++places) {
            const Model model = randomlySkinned(places == 4 ? 70'001 : 500, places);
            const Mesh& mesh = model.shapes[0].primitives[0].mesh;
            writeModel(model, m_sandbox.path("a.gltf").toStdString());
            for (std::size_t set = 0; 4 * set < places; ++set) {
                const auto joints = numbersOf<std::uint16_t>(QString("JOINTS_%1").arg(set));
                const auto weights = numbersOf<float>(QString("WEIGHTS_%1").arg(set));
                QCOMPARE(joints.size(), 4 * mesh.positions.size());
                for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
                    std::array<Influence, 8> sorted{};
                    std::copy_n(&mesh.influences[vertex * places], places, sorted.begin());
                    std::ranges::sort(sorted, {}, [](Influence one) { return std::pair(-one.weight, one.bone); });
                    for (std::size_t k = 0; k < 4; ++k) {
                        QCOMPARE(std::uint32_t(joints[4 * vertex + k]), sorted[4 * set + k].bone);
                        VERIFY_NEAR(weights[4 * vertex + k], sorted[4 * set + k].weight, 3e-7);
                    }
                }
            }
        }
    }

    void gltfBoundsAreExact()
    {
        for (const std::uint32_t vertices : {3, 63, 64, 65, 127, 1000}) {
            const Model model = randomlySkinned(vertices, 1);
            writeModel(model, m_sandbox.path("a.gltf").toStdString());
            for (int axis = 0; axis < 3; ++axis) {
                const auto [low, high] = std::ranges::minmax(model.shapes[0].primitives[0].mesh.positions, {},
                                                             [&](const glm::vec3& point) { return point[axis]; });
                QVERIFY(accessorOf("POSITION")["min"][axis].toDouble() == low[axis]);
                QVERIFY(accessorOf("POSITION")["max"][axis].toDouble() == high[axis]);
            }
        }
    }

    void aWrongIndexIsFoundInAnyPieceOfAGltf()
    {
        const std::string path = m_sandbox.path("a.gltf").toStdString();
        writeModel(randomlySkinned(200'000, 1), path);
        const QByteArray whole = m_sandbox.read("a.bin");
        for (const std::array<std::uint32_t, 3> triangle : {std::array{0U, 1U, 2U}, {199'997U, 199'998U, 199'999U}}) {
            const qsizetype place = whole.lastIndexOf(QByteArrayView(std::as_bytes(std::span(triangle))));
            m_sandbox.write("a.bin", QByteArray(whole).replace(place, 4, QByteArray("\x40\x0d\x03\0", 4)));
            VERIFY_CONTAINS(thrown<FileError>([&] { return readModel(path); }), "index 200000 is out of range");
        }
    }

    void aSkinThatRestsAsItWasBoundIsWrittenToTheBit()
    {
        const std::string rigged = m_sandbox.path("a.glb").toStdString();
        const std::string flat = m_sandbox.path("a.ply").toStdString();
        writeModel(subdivide(blockFigure(), {.scheme = Scheme::Curved, .level = 2}), rigged);
        const Model model = readModel(rigged).model;
        const Buffer<glm::vec3>& given = model.shapes[0].primitives[0].mesh.positions;
        writeModel(model, flat);
        QVERIFY(meshesOf(readModel(flat).model)[0].positions == given);

        // A small pose counts, even if the bones are far away.
        for (const double away : {0.0, 1e5}) {
            Model posed = model;
            posed.nodes[0].translation.x += away + 1e-5;
            for (glm::dmat4& matrix : posed.skins[0].inverseBindMatrices)
                matrix[3].x -= away;
            writeModel(posed, flat);
            const Mesh moved = meshesOf(readModel(flat).model)[0];
            for (std::size_t vertex = 0; vertex < given.size(); ++vertex)
                VERIFY_NEAR(moved.positions[vertex] - given[vertex], glm::vec3(1e-5, 0, 0), 1e-6);
        }
    }

    void anObjIndexMayHaveAnyNumberOfDigits()
    {
        const std::string start = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 ";
        QVERIFY(meshesOf(read("a.obj", start + std::string(30, '0') + "3")) == meshesOf(read("a.obj", start + "3")));
        for (const char* past : {"4294967299", "18446744073709551619", "-4294967297"})
            VERIFY_CONTAINS(thrown<FileError>([&] { return read("a.obj", start + past); }), "out of range");
    }

    /// Rows of one size are read in place, and any others are decoded.
    void aBinaryPlyMayHaveOneOddFace()
    {
        std::string bytes =
            "ply\nformat binary_little_endian 1.0\nelement vertex 4\nproperty uchar x\nproperty uchar y\n"
            "property uchar z\nelement face 5000\nproperty list uchar uchar vertex_indices\nend_header\n";
        bytes += std::string("\0\0\0\1\0\0\1\1\0\0\1\0", 12);
        const std::string triangles = QByteArray("\3\1\2\3").repeated(4999).toStdString();
        QCOMPARE(meshesOf(read("a.ply", bytes + triangles + "\3\1\2\3"))[0].triangles.size(), 5000U);
        QCOMPARE(meshesOf(read("a.ply", bytes + triangles + std::string("\4\1\2\3\0", 5)))[0].triangles.size(), 5001U);
        VERIFY_CONTAINS(thrown<FileError>([&] { return read("a.ply", bytes + triangles + "\3\1\2\4"); }), "face 4999");
        VERIFY_CONTAINS(thrown<FileError>([&] { return read("a.ply", bytes + triangles + "\3\1\2"); }), "cut short");
    }

    void numbersAreRoundedToTheLastPlace()
    {
        std::mt19937 engine(1);
        for (int trial = 0; trial < 20'000; ++trial) {
            const double number = 1.0 - std::ldexp(float(std::int32_t(engine())), int(engine() % 90) - 60);
            Bytes bytes;
            bytes.putRounded(number, 7);
            const QByteArray written(bytes.view().data(), qsizetype(bytes.size()));
            QVERIFY2(!written.contains('.') || !written.endsWith('0'), written);
            VERIFY_AT_MOST(std::abs(written.toDouble() - number), 0.5e-7 + 1e-15 * std::abs(number));
        }
    }
};

TESSERA_TEST(LargeFilesTest)
#include "large_files_test.moc"
