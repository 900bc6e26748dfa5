#include "document/qt_image.h"
#include "support/check.h"
#include "support/offscreen_scene.h"

#include <QTest>

using namespace tessera;
using namespace tessera::test;

namespace {

/// A square that fills a 64×64 picture, whose pixels step by the columns of `texels` through a 64×64 texture. The
/// texture is black and white stripes, 8 texels wide, across which only U changes.
QImage stripesThrough(const glm::mat2& texels)
{
    QImage stripes(64, 64, QImage::Format_RGB32);
    for (int pixel = 0; pixel < 64 * 64; ++pixel)
        stripes.setPixel(pixel % 64, pixel / 64, pixel % 16 < 8 ? 0xff000000 : 0xffffffff);

    Mesh square{.triangles = {{0, 1, 2}, {0, 2, 3}}, .attributes = {{"NORMAL", 3}, {"TEXCOORD_0", 2}}};
    for (const glm::vec2 corner : {glm::vec2(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
        const glm::vec2 uv = texels * corner;
        square.positions.push_back({2.0F * corner - 1.0F, -1});
        for (const float value : {0.0F, 0.0F, 1.0F})
            square.attributes[0].values.push_back(value);
        for (const float value : {uv.x, uv.y})
            square.attributes[1].values.push_back(value);
    }

    OffscreenScene offscreen("sphere", "samples=0 level=0", {64, 64});
    ui::Frame frame = offscreen.frame();
    frame.views[0].camera = {.fov = 90};
    frame.views[0].items = {ui::SurfaceItem{.mesh = std::make_shared<const Mesh>(square),
                                            .style = {.shininess = 1e4F, .texture = ui::asTexture(stripes)}}};
    return offscreen.draw(frame);
}

/// Along a line that the highlight misses.
int contrastOf(const QImage& picture)
{
    std::vector<int> greys;
    for (int x = 32; x < 64; ++x)
        greys.push_back(qGreen(picture.pixel(x, 56)));
    return std::ranges::max(greys) - std::ranges::min(greys);
}

} // namespace

class FilteringTest : public QObject {
    Q_OBJECT

private slots:
    void stripesStaySharpWhenSqueezedAlongTheirLength()
    {
        const int unsqueezed = contrastOf(stripesThrough({1, 0, 0, 1}));
        VERIFY_BELOW(150, unsqueezed);
        VERIFY_BELOW(0.9 * unsqueezed, contrastOf(stripesThrough({1, 0, 0, 16})));
        VERIFY_BELOW(0.9 * unsqueezed, contrastOf(stripesThrough({0.7, 11, -0.7, 11})));
    }

    void stripesBlendWhenSqueezedAcross()
    {
        for (const float squeeze : {15.3F, 31.0F, 100.0F})
            VERIFY_BELOW(contrastOf(stripesThrough({squeeze, 0, 0, 1})), 16);
    }

    /// As on a triangle that is seen edge on. Mesa 22's own anisotropic filter stalls on these.
    void enormousFootprintsGiveTheMeanColor()
    {
        const QImage mean = stripesThrough({64, 0, 0, 64});
        VERIFY_BELOW(100, qGreen(mean.pixel(48, 56)));
        for (const float texels : {1e4F, 1e5F, 1e6F, 1e12F, 1e30F})
            QCOMPARE(differingPixels(stripesThrough({texels, 0, 0, texels / 3}), mean, 1), 0);
    }
};

TESSERA_TEST(FilteringTest)
#include "filtering_test.moc"
