#include "models/contact_sheet.h"

#include "base/file_set.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "document/qt_image.h"
#include "document/qt_types.h"
#include "document/scene_recorder.h"
#include "qt/drawing_context.h"
#include "qt/qt_application.h"
#include "render/renderer.h"
#include "scene/model_file.h"
#include "terminal.h"

#include <QPainter>

#include <fmt/format.h>

namespace tessera::app {
namespace {

constexpr int tileSide = 220;
constexpr int lineHeight = 18;
constexpr int sheetGap = 14;
/// A model's name, its pictures and two lines under each.
constexpr int stripHeight = tileSide + 3 * lineHeight + 10;
constexpr int tilesAcross = 10;
constexpr int rowsOfSheet = 24;

/// Draws the files as they were written, and not the models that were meant.
class SheetPainter {
public:
    SheetPainter(const Arguments& arguments, Report& report)
        : m_context(makeDrawingContext(report)), m_fonts(startFonts()), m_limits(limitsFrom(arguments))
    {
    }

    QImage paint(std::span<const SheetEntry> entries, int tiles, int columns, const JobControl& job)
    {
        const QSize pitch(tiles * tileSide + sheetGap, stripHeight + sheetGap);
        const int count = int(entries.size());
        QImage sheet(std::min(count, columns) * pitch.width() + sheetGap,
                     (count + columns - 1) / columns * pitch.height() + sheetGap, QImage::Format_RGB32);
        sheet.fill(QColor(0x0e1016));
        QPainter painter(&sheet);
        for (int index = 0; index < count; ++index) {
            checkpoint(job, double(index) / count);
            painter.resetTransform();
            painter.translate(
                QPoint(sheetGap + index % columns * pitch.width(), sheetGap + index / columns * pitch.height()));
            paintStrip(painter, entries[std::size_t(index)], withoutProgress(job));
        }
        return sheet;
    }

private:
    static void paintLine(QPainter& painter, const QRect& room, const std::string& text, const QColor& color,
                          bool isBold = false)
    {
        QFont font = painter.font();
        font.setPixelSize(13);
        font.setBold(isBold);
        painter.setFont(font);
        painter.setPen(color);
        painter.drawText(room, Qt::AlignCenter,
                         painter.fontMetrics().elidedText(ui::toQt(singleLine(text)), Qt::ElideLeft, room.width() - 8));
    }

    void paintStrip(QPainter& painter, const SheetEntry& entry, const JobControl& job)
    {
        const QRect whole(0, 0, int(entry.levels.size() + 1) * tileSide, stripHeight);
        painter.fillRect(whole, ui::toQt(m_settings->background));
        paintLine(painter, {0, 3, whole.width(), lineHeight}, entry.input, Qt::white, true);
        Diagnostics saidAlready;
        const auto withMaps = [&](const Model& kept) {
            auto loaded = std::make_shared<ui::LoadedModel>(kept);
            loaded->maps = ui::decodeMaps(kept, entry.input, job, saidAlready);
            return loaded;
        };
        ui::ModelRef model =
            entry.model ? withMaps(*entry.model) : ui::loadModel(entry.input, entry.options, job, saidAlready);
        paintTile(painter, 0, model, fmt::format("Before: {} triangles", groupDigits(double(entry.triangles))), "");
        const ReadOptions options{
            .maxTriangles = addressableTriangles, .up = entry.up, .vertexColors = entry.options.vertexColors};
        for (std::size_t level = 0; level < entry.levels.size(); ++level) {
            const auto& [file, triangles, distance, kept] = entry.levels[level];
            const bool isAlone = entry.levels.size() == 1 || entry.levels[0].file != entry.levels[1].file;
            if (kept)
                model = withMaps(*kept);
            else if (isAlone || level == 0)
                model = ui::loadModel(file.string(), options, job, saidAlready);
            paintTile(painter, int(level) + 1, isAlone || kept ? model : levelOf(*model, int(level)),
                      fmt::format("{}: {} triangles", entry.levels.size() > 1 ? fmt::format("LOD{}", level) : "After",
                                  groupDigits(double(triangles))),
                      lengthWithShare(distance, entry.size));
        }
    }

    static ui::ModelRef levelOf(const ui::LoadedModel& chain, int level)
    {
        auto one = std::make_shared<ui::LoadedModel>(atLevel(chain.model, level));
        one->maps = chain.maps;
        return one;
    }

    void paintTile(QPainter& painter, int place, const ui::ModelRef& model, const std::string& title,
                   const std::string& detail)
    {
        const std::unique_ptr<ui::Settings> settings = m_settings->clone();
        settings->set("model", model);
        settings->set("level", 0.0);
        settings->set("clip", std::string("rest pose"));
        settings->set("max-influences", 4096.0);
        RgbaImage picture;
        m_renderer.capture(ui::SceneRecorder(m_type, *settings, m_limits, {glm::ivec2(tileSide)}, false).frame(),
                           &picture);
        const QRect room(place * tileSide, lineHeight + 5 + tileSide, tileSide, lineHeight);
        painter.drawImage(room.left(), room.top() - tileSide, ui::toQImage(picture));
        paintLine(painter, room, title, QColor(0xe4e6eb));
        paintLine(painter, room.translated(0, lineHeight), detail, QColor(0xffb454));
    }

    std::shared_ptr<void> m_context;
    std::unique_ptr<QGuiApplication> m_fonts;
    ui::Renderer m_renderer;
    ui::JobContext m_limits;
    const ui::SceneType& m_type = ui::sceneTypes()[ui::sceneForModels()];
    std::unique_ptr<ui::Settings> m_settings = m_type.makeSettings();
};

} // namespace

SheetWriter startContactSheet(const Arguments& arguments, Report& report)
{
    const std::filesystem::path path = os::pathOf(arguments.get<std::string>("contact-sheet"));
    return [&, path, painter = std::make_shared<SheetPainter>(arguments, report)](std::span<const SheetEntry> entries) {
        int tiles = 0;
        for (const SheetEntry& entry : entries)
            tiles = std::max(tiles, int(entry.levels.size()) + 1);
        const int columns = std::max(1, tilesAcross / std::max(tiles, 1));
        const auto onSheet = std::size_t(columns) * rowsOfSheet;
        TerminalJob terminal(arguments);
        const JobControl job = terminal.phase("Drawing");
        FileSet files(replacingRules(arguments, report));
        files.protect({report.files.begin(), report.files.end()});
        for (std::size_t first = 0; first < entries.size(); first += onSheet) {
            const std::filesystem::path file =
                first == 0 ? path : withSuffix(path, fmt::format("_{}", first / onSheet + 1));
            files.putNamed(
                file, ui::encodePng(painter->paint(entries.subspan(first, std::min(onSheet, entries.size() - first)),
                                                   tiles, columns, job)));
            report.files.push_back(file.string());
        }
        files.commit(job);
    };
}

} // namespace tessera::app
