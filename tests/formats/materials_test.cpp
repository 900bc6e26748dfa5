#include "support/check.h"
#include "support/command_line.h"
#include "support/material_fixtures.h"

#include <tessera/formats.h>

using namespace tessera;
using namespace tessera::test;

namespace {

Material everything()
{
    Material material{.name = "all",
                      .imageHasAlpha = true,
                      .blendsAlpha = true,
                      .roughness = 0.5F,
                      .metalness = 0.75F,
                      .metalRoughnessMap = mapOf(halves(0xff0040c0, 0xff00c040), "finish"),
                      .normalMap = mapOf(halves(0xffc080e0, 0xff8080ff), "normal"),
                      .normalScale = 2,
                      .occlusionMap = mapOf(halves(0xff000000, 0xffffffff), "occlusion"),
                      .occlusionStrength = 0.5F,
                      .emission = {1, 0.5, 0},
                      .emissionMap = mapOf(halves(0xffff0000, 0xff00ff00), "glow"),
                      .specularMap = mapOf(halves(0xff202020, 0xffe0e0e0), "specular"),
                      .isDoubleSided = true};
    return material;
}

QImage pixelsOf(const TextureMap& map)
{
    return map.image
               ? QImage::fromData(QByteArray::fromStdString(map.image->bytes)).convertToFormat(QImage::Format_RGB32)
               : QImage();
}

QString joined(const Diagnostics& warnings)
{
    QString text;
    for (const std::string& warning : warnings)
        text += QString::fromStdString(warning) + "\n";
    return text;
}

} // namespace

class MaterialFormatsTest : public QObject {
    Q_OBJECT

    Sandbox m_sandbox;

    std::string path(const char* name) const { return m_sandbox.path(name).toStdString(); }

private slots:
    void gltfHoldsEveryMapAndFactor()
    {
        Material given = everything();
        given.emission *= 4;
        given.normalMap.uvTransform = {2, 0, 0, 0, 3, 0, 0.25, 0.5, 1};
        given.emissionMap.wrapU = Wrap::Clamp;
        given.occlusionMap.isPixelated = true;
        given.baseColorMap = mapOf(halves(0x80ff0000, 0xffff0000), "base");
        for (const char* name : {"all.glb", "all.gltf"}) {
            QCOMPARE(joined(writeModel(squareOf(given), path(name)).warnings), "");
            Material read = readModel(path(name)).model.materials.at(0);
            for (const auto map : materialMaps) {
                QCOMPARE(pixelsOf(read.*map), pixelsOf(given.*map));
                (read.*map).image = (given.*map).image;
                QVERIFY(read.*map == given.*map);
            }
            VERIFY_NEAR(read.emission, given.emission, 1e-6);
            QCOMPARE(std::tuple(read.metalness, read.roughness, read.normalScale, read.occlusionStrength),
                     std::tuple(0.75F, 0.5F, 2.0F, 0.5F));
            QVERIFY(read.blendsAlpha && read.isDoubleSided == true && !read.isUnlit);
        }
    }

    void aMapTakenFromAReadGltfIsGoneFromItsCopy()
    {
        static_cast<void>(writeModel(squareOf(everything()), path("before.glb")));
        Model model = readModel(path("before.glb")).model;
        model.materials[0].normalMap = {};
        model.materials[0].emissionMap = mapOf(halves(0xff010203, 0xff040506));
        static_cast<void>(writeModel(model, path("after.glb")));
        const Material read = readModel(path("after.glb")).model.materials.at(0);
        QVERIFY(!read.normalMap.image);
        QCOMPARE(pixelsOf(read.emissionMap).pixel(0, 0), 0xff010203);
        QCOMPARE(pixelsOf(read.occlusionMap), pixelsOf(everything().occlusionMap));
    }

    void objHoldsTheMapsThatItHasAndNamesTheRest()
    {
        const Material given = everything();
        const QString warnings =
            joined(writeModel(squareOf(given, halves(0x80ff0000, 0x80ff0000)), path("all.obj")).warnings);
        VERIFY_CONTAINS(warnings, "double-sidedness, occlusion maps");
        const Material read = readModel(path("all.obj")).model.materials.at(0);
        for (const auto map : {&Material::normalMap, &Material::emissionMap, &Material::specularMap})
            QCOMPARE(pixelsOf(read.*map), pixelsOf(given.*map));
        const QRgb finish = pixelsOf(read.metalRoughnessMap).pixel(0, 0);
        VERIFY_NEAR(float(qGreen(finish)) * read.roughness, 0x40 * 0.5F, 1);
        VERIFY_NEAR(float(qBlue(finish)) * read.metalness, 0xc0 * 0.75F, 1);
        VERIFY_NEAR(read.emission, given.emission, 1e-4);
        QVERIFY(read.imageHasAlpha && read.blendsAlpha && read.normalScale == 2);
    }

    void aGreyBumpMapBecomesTheNormalsOfItsSlopes()
    {
        QImage ramp(1024, 32, QImage::Format_Grayscale8);
        for (int y = 0; y < 32; ++y) {
            for (int x = 0; x < 1024; ++x)
                ramp.scanLine(y)[x] = uchar(4 * (x % 32) + 4 * y);
        }
        QVERIFY(ramp.save(m_sandbox.path("ramp.png")));
        m_sandbox.write("bumpy.mtl", "newmtl m\nbump -bm 0.5 ramp.png\n");
        m_sandbox.write(
            "bumpy.obj",
            "mtllib bumpy.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
        const Material read = readModel(path("bumpy.obj")).model.materials.at(0);
        // It rises to the right and down the image, so it faces left and up.
        const QRgb normal = pixelsOf(read.normalMap).pixel(16, 16);
        VERIFY_BELOW(qRed(normal), 125);
        VERIFY_BELOW(130, qGreen(normal));
        QCOMPARE(read.normalScale, 0.5F);
    }

    void objKeepsPolishAndMakesNoGlowUp()
    {
        Material given;
        given.roughness = 0.05F;
        given.emissionMap = everything().emissionMap;
        static_cast<void>(writeModel(squareOf(given), path("polished.obj")));
        const Material read = readModel(path("polished.obj")).model.materials.at(0);
        QCOMPARE(read.roughness, 0.05F);
        QVERIFY(read.emission == glm::vec3(0));
    }

    void theMoreExactStatementCountsInEitherOrder()
    {
        QVERIFY(halves(0xffc080e0, 0xff8080ff).save(m_sandbox.path("n.png")) &&
                halves(0xff000000, 0xffffffff).save(m_sandbox.path("h.png")));
        m_sandbox.write("both.obj", "mtllib both.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
        const QByteArray exact = "Pr 0.05\nnorm n.png\n";
        const QByteArray rough = "Ns 10\nbump -bm 0.1 h.png\n";
        for (const QByteArray& statements : {QByteArray(exact + rough), QByteArray(rough + exact)}) {
            m_sandbox.write("both.mtl", "newmtl m\n" + statements);
            const ReadResult read = readModel(path("both.obj"));
            const Material& material = read.model.materials.at(0);
            QCOMPARE(std::tuple(material.roughness, material.normalScale, pixelsOf(material.normalMap).pixel(0, 0)),
                     std::tuple(0.05F, 1.0F, 0xffc080e0));
            VERIFY_CONTAINS(joined(read.warnings), "only the normal map");
        }
    }

    void sourceHoldsNormalMapsAndBacks()
    {
        Material given;
        given.normalMap = mapOf(halves(0xff80c0f0, 0xff80c0f0));
        given.isDoubleSided = true;
        const WriteReport written = writeModel(squareOf(given, halves(0xffff0000, 0xffff0000)), path("bumpy.qc"));
        QVERIFY2(!joined(written.warnings).contains("materials'"), qPrintable(joined(written.warnings)));
        const Material read = readModel(path("bumpy.qc")).model.materials.at(0);
        VERIFY_AT_MOST(std::abs(qGreen(pixelsOf(read.normalMap).pixel(0, 0)) - 0xc0), 6);
        QVERIFY(read.isDoubleSided == true);
    }

    void aFormatWithoutAMapSaysSo()
    {
        const QString warnings =
            joined(writeModel(squareOf(everything(), halves(0xffff0000, 0xffff0000)), path("all.smd")).warnings);
        for (const char* lost : {"metalness", "emission", "specular maps"})
            VERIFY_CONTAINS(warnings, lost);
    }
};

TESSERA_TEST(MaterialFormatsTest)
#include "materials_test.moc"
