#include "support/offscreen_scene.h"

#include "document/qt_image.h"
#include "document/scene_context.h"
#include "render/headless_context.h"
#include "render/renderer.h"
#include "scene/scene_type.h"

#include <QPainter>

namespace tessera::test {

OffscreenScene::OffscreenScene(const std::string& sceneName, const QString& flags, const glm::ivec2& size)
    : input{.size = size}
{
    static ui::InlineExecutor executor;
    const auto type = std::ranges::find(ui::sceneTypes(), sceneName, &ui::SceneType::name);
    settings = type->makeSettings();
    scene = type->makeScene(ui::makeSceneContext({.executor = &executor}));
    // These are the quickest to draw and the simplest to predict.
    for (const QString flag : {"lighting=classic", "layout=scatter", "preset=earthlike"}) {
        if (settings->table().find(flag.section('=', 0, 0).toStdString()))
            set(flag);
    }
    set(flags);
}

OffscreenScene& OffscreenScene::set(const QString& flags)
{
    for (const QString& flag : flags.split(' ', Qt::SkipEmptyParts)) {
        const std::string name = flag.section('=', 0, 0).toStdString();
        settings->set(name, ui::parseValue(*settings->table().find(name), flag.section('=', 1).toStdString()));
    }
    return *this;
}

OffscreenScene& OffscreenScene::setTexture(const QImage& image)
{
    settings->set("texture", ui::asTexture(image));
    return *this;
}

ui::Frame OffscreenScene::frame()
{
    return ui::settledFrame(*scene, *settings, input);
}

QImage OffscreenScene::draw(const ui::Frame& frame)
{
    // Never destroyed, because the driver may have shut down before statics do.
    static ui::Renderer* const renderer = (new ui::HeadlessContext, new ui::Renderer);
    RgbaImage image;
    const ui::RenderReport report = renderer->capture(frame, &image);
    drawCalls = report.drawCalls;
    notices = report.notices;
    return ui::toQImage(image).convertToFormat(QImage::Format_RGB32);
}

QImage quadrantImage(int width, int height)
{
    QImage image(width, height, QImage::Format_RGB32);
    QPainter painter(&image);
    const Qt::GlobalColor colors[] = {Qt::red, Qt::green, Qt::blue, Qt::yellow};
    for (int quarter = 0; quarter < 4; ++quarter)
        painter.fillRect(quarter % 2 * width / 2, quarter / 2 * height / 2, width, height, colors[quarter]);
    return image;
}

char hueAt(const QImage& picture, int x, int y)
{
    const QColor color = picture.pixelColor(x, y);
    if (color.saturationF() < 0.55F || color.value() < 50)
        return '-';
    const int hue = color.hue();
    return hue < 20 || hue > 340      ? 'r'
           : std::abs(hue - 60) < 20  ? 'y'
           : std::abs(hue - 120) < 20 ? 'g'
           : std::abs(hue - 240) < 15 ? 'b'
                                      : '-';
}

int difference(QRgb a, QRgb b)
{
    return std::max({std::abs(qRed(a) - qRed(b)), std::abs(qGreen(a) - qGreen(b)), std::abs(qBlue(a) - qBlue(b))});
}

int differingPixels(const QImage& a, const QImage& b, int tolerance)
{
    return countPixels(a, [&](int x, int y) { return difference(a.pixel(x, y), b.pixel(x, y)) > tolerance; });
}

} // namespace tessera::test
