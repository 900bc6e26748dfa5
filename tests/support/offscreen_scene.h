#pragma once

#include "scene/scene.h"

#include <QImage>

namespace tessera::test {

/// One scene with its settings, drawn without a window.
class OffscreenScene {
public:
    /// `flags` is as for set().
    explicit OffscreenScene(const std::string& scene, const QString& flags = {}, const glm::ivec2& size = {320, 320});

    /// Applies "name=value name=value".
    OffscreenScene& set(const QString& flags);
    OffscreenScene& setTexture(const QImage& image);

    ui::Frame frame();
    QImage picture() { return draw(frame()); }
    QImage draw(const ui::Frame& frame);

    ui::FrameInput input;
    std::unique_ptr<ui::Settings> settings;
    std::unique_ptr<ui::Scene> scene;
    /// Of the last picture.
    int drawCalls = 0;
    std::vector<std::string> notices;
};

/// Red, green, blue and yellow quarters, in reading order.
QImage quadrantImage(int width, int height);

/// 'r', 'g', 'b' or 'y' for a pixel that is clearly that colour however it is lit, and otherwise '-'.
char hueAt(const QImage& picture, int x, int y);

/// The largest difference in any channel.
int difference(QRgb a, QRgb b);

/// How many pixels differ by more than `tolerance`.
int differingPixels(const QImage& a, const QImage& b, int tolerance);

template <class Predicate>
int countPixels(const QImage& picture, const Predicate& predicate)
{
    int count = 0;
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x)
            count += predicate(x, y) ? 1 : 0;
    }
    return count;
}

} // namespace tessera::test
