#include "qt/qt_application.h"

#include "render/renderer.h"
#include "widgets/viewport/viewport.h"

namespace tessera::app {

std::unique_ptr<QApplication> startApplication(const Report& report, std::string (*explain)(const std::string& cause))
{
    static const Report* output = nullptr;
    static QString firstWarning;
    static decltype(explain) explanation = nullptr;
    output = &report;
    explanation = explain;
    const QtMessageHandler previous = qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context,
                                                                const QString& message) {
        // Qt may first warn of other things, such as the locale.
        if (type == QtWarningMsg && firstWarning.isEmpty() && QByteArrayView(context.category).startsWith("qt.qpa"))
            firstWarning = message.simplified();
        if (type != QtFatalMsg)
            return;
        output->printError({DiagnosticCode::Failed,
                            message.contains("GL") ? ui::noOpenGlMessage : explanation(firstWarning.toStdString())});
        std::fflush(nullptr);
        std::_Exit(1);
    });
    static int argc = 1;
    static const char* argv[] = {"tessera", nullptr};
    ui::Viewport::prepareApplication();
    auto application = std::make_unique<QApplication>(argc, const_cast<char**>(argv));
    qInstallMessageHandler(previous);
    QApplication::setApplicationVersion(TESSERA_VERSION);
    QApplication::setDesktopFileName("tessera");
    return application;
}

std::unique_ptr<QGuiApplication> startFonts()
{
    if (QCoreApplication::instance())
        return nullptr;
    static int argc = 3;
    static const char* argv[] = {"tessera", "-platform", "offscreen", nullptr};
    qunsetenv("DISPLAY"); // or the offscreen platform would look for a desktop theme there
    qunsetenv("QT_QPA_PLATFORMTHEME");
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {}); // remarks on the desktop
    return std::make_unique<QGuiApplication>(argc, const_cast<char**>(argv));
}

} // namespace tessera::app
