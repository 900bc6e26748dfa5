#include "qt/drawing_context.h"

#include "qt/qt_application.h"
#include "render/headless_context.h"
#include "render/renderer.h"
#include "widgets/viewport/viewport.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace tessera::app {
namespace {

struct DesktopContext {
    explicit DesktopContext(const Report& report)
        : application(startApplication(report, [](const std::string&) -> std::string { return ui::noOpenGlMessage; }))
    {
        surface.create();
        if (!ui::Viewport::isSupported() || !context.create() || !context.makeCurrent(&surface))
            throw Error(ui::noOpenGlMessage);
    }

    std::unique_ptr<QApplication> application;
    QOffscreenSurface surface;
    QOpenGLContext context;
};

} // namespace

std::shared_ptr<void> makeDrawingContext(const Report& report)
{
    try {
        return std::make_shared<ui::HeadlessContext>();
    } catch (const Error&) {
        return std::make_shared<DesktopContext>(report);
    }
}

} // namespace tessera::app
