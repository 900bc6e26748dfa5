#include "document/painting/figure.h"

#include "document/painting/annotation_painter.h"
#include "document/painting/sphere_painter.h"
#include "document/qt_image.h"
#include "document/qt_types.h"

#include <QBuffer>
#include <QSvgGenerator>

namespace tessera::ui {
namespace {

/// The frame with only what cannot be shapes. It has no views if there is nothing of that kind.
Frame rasterPartOf(Frame frame)
{
    std::erase_if(frame.views,
                  [](const View& view) { return sphereStyleIn(view) && hasFlatFaces(*sphereStyleIn(view)); });
    for (View& view : frame.views) {
        if (!sphereStyleIn(view))
            continue;
        view.items.resize(1);
        if (auto* surface = std::get_if<SurfaceItem>(&view.items[0]))
            surface->style.wireOverlay = false;
        else
            std::get<SpheresItem>(view.items[0]).style.wireOverlay = false;
    }
    return frame;
}

} // namespace

std::string encodeFigure(const Frame& frame, const Capture& capture, Diagnostics& warnings)
{
    const QRect whole(0, 0, frame.size.x, frame.size.y);
    QBuffer bytes;
    QSvgGenerator generator;
    generator.setOutputDevice(&bytes);
    generator.setResolution(96); // CSS's, so that it is as many pixels as a PNG would be
    generator.setSize(whole.size());
    generator.setViewBox(whole);
    generator.setTitle(toQt(frame.statistics.summary).toHtmlEscaped());
    generator.setDescription("Made with Tessera");

    QPainter painter(&generator);
    if (const Frame raster = rasterPartOf(frame); !raster.views.empty()) {
        painter.drawImage(whole, toQImage(capture(raster), frame.transparent));
        warnings.emplace_back(DiagnosticCode::Rendering,
                              sphereStyleIn(raster.views[0])
                                  ? "The SVG holds the surface as a picture, under its edges. It is all shapes in "
                                    "wireframe, or with flat shading and no texture or heat map."
                                  : "The SVG holds this scene as a picture. Only its words and plots are shapes.");
    } else if (!frame.transparent) {
        painter.fillRect(whole, toQt(frame.background));
    }
    for (const View& view : frame.views) {
        if (sphereStyleIn(view))
            paintSphere(painter, frame, view);
    }
    paintAnnotationsToScale(painter, whole.size(), frame.annotations);
    painter.end();
    return bytes.data().toStdString();
}

} // namespace tessera::ui
