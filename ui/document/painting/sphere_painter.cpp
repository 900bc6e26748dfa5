// A sphere is convex, so what faces the eye is seen and is in front of all that does not.

#include "document/painting/sphere_painter.h"

#include "document/qt_types.h"
#include "frame/strokes.h"

#include <tessera/error.h>

#include <QPainterPath>

#include <algorithm>
#include <map>
#include <numbers>

namespace tessera::ui {
namespace {

constexpr std::size_t mostFigureTriangles = 200'000;

/// The light of lighting_classic.glsl on a flat face, whose normal is in view space.
QColor litColor(const Color& color, const glm::vec3& normal)
{
    float key = std::max(glm::dot(normal, glm::normalize(glm::vec3(-0.5, 0.55, 0.7))), 0.0F);
    key *= 0.25F + 0.9F * key * key;
    const float fill = std::max(glm::dot(normal, glm::normalize(glm::vec3(0.75, -0.2, 0.45))), 0.0F);
    const glm::vec3 light =
        glm::vec3(0.92, 0.89, 0.84) * key + glm::vec3(0.13, 0.15, 0.19) * fill + (0.09F + 0.03F * normal.y);
    const glm::vec3 lit = glm::min(toLinear(color) * light, 1.0F);
    return QColor::fromRgbF(toSrgb(lit.r), toSrgb(lit.g), toSrgb(lit.b));
}

/// Either kind of item, in view space.
struct Solid {
    std::span<const glm::uvec3> triangles;
    std::vector<glm::dvec3> points;
    /// An edge is as opaque as the more opaque of its ends.
    std::vector<float> opacities;
    const Buffer<glm::vec3>* sideKinds = nullptr;
    bool isOpen = false;
};

Solid solidIn(const View& view)
{
    Solid solid;
    if (const auto* surface = std::get_if<SurfaceItem>(&view.items[0])) {
        solid = {surface->mesh->triangles,
                 {},
                 std::vector<float>(surface->mesh->positions.size(), 1),
                 surface->sideKinds.get(),
                 surface->isOpen};
        for (const glm::vec3& position : surface->mesh->positions)
            solid.points.emplace_back(view.camera.view * surface->model * glm::dvec4(position, 1));
        return solid;
    }
    const auto& sphere = std::get<SpheresItem>(view.items[0]);
    const float morph = sphere.instances[0].morph;
    solid.triangles = sphere.lod->mesh.triangles;
    for (std::size_t vertex = 0; vertex < sphere.lod->coarsePositions.size(); ++vertex) {
        const glm::vec4& coarse = sphere.lod->coarsePositions[vertex];
        solid.points.emplace_back(
            view.camera.view * sphere.model *
            glm::dvec4(glm::mix(glm::vec3(coarse), sphere.lod->mesh.positions[vertex], morph), 1));
        solid.opacities.push_back(std::max({coarse.w, morph, sphere.newEdges}));
    }
    return solid;
}

class SpherePainter {
public:
    SpherePainter(QPainter& painter, const Frame& frame, const View& view)
        : m_painter(painter), m_frame(frame), m_view(view), m_style(*sphereStyleIn(view)), m_solid(solidIn(view))
    {
        if (m_solid.triangles.size() > mostFigureTriangles)
            throw LimitError("An SVG can have at most 200,000 triangles. Take a lower level, or write a PNG.");
        for (std::size_t triangle = 0; m_style.hasWires() && triangle < m_solid.triangles.size(); ++triangle)
            addEdges(triangle);
        for (const auto& [middle, edge] : m_edges) {
            if (edge.triangles == 1)
                m_rim.push_back(edge.line);
        }
    }

    void paint()
    {
        if (m_solid.isOpen)
            paintFaces(false);
        paintFaces(true);
        for (const Item& item : std::span(m_view.items).subspan(1)) {
            if (!std::get<SkinnedItem>(item).lines)
                paintGhost(std::get<SkinnedItem>(item));
        }
        if (m_style.dashesHidden)
            paintEdges(true);
        paintEdges(false);
        for (const Item& item : std::span(m_view.items).subspan(1)) {
            if (std::get<SkinnedItem>(item).lines)
                paintDots(std::get<SkinnedItem>(item));
        }
    }

private:
    struct Edge {
        QLineF line;
        QColor color;
        bool isInFront = false;
        int triangles = 0;
        /// The third corner of one of those.
        QPointF beside;
    };

    [[nodiscard]] QPointF project(const glm::dvec3& point) const
    {
        const Rect& rect = m_view.rect;
        const double focalLength = rect.size.y / (2 * std::tan(glm::radians(m_view.camera.fov) / 2));
        const glm::dvec2 pixel =
            glm::dvec2(rect.origin) + glm::dvec2(rect.size) / 2.0 +
            glm::dvec2(point.x, -point.y) * focalLength / std::max(-point.z, m_view.camera.nearPlane);
        return {pixel.x, pixel.y};
    }

    [[nodiscard]] glm::dvec3 normalOf(const glm::uvec3& triangle) const
    {
        const glm::dvec3& first = m_solid.points[triangle.x];
        return glm::normalize(glm::cross(m_solid.points[triangle.y] - first, m_solid.points[triangle.z] - first));
    }

    [[nodiscard]] bool facesEye(const glm::uvec3& triangle) const
    {
        return glm::dot(normalOf(triangle), m_solid.points[triangle.x]) < 0;
    }

    void addEdges(std::size_t index)
    {
        const glm::uvec3& triangle = m_solid.triangles[index];
        for (int side = 0; side < 3; ++side) {
            const int kind = m_solid.sideKinds ? int((*m_solid.sideKinds)[index][side]) : PlainSide;
            const glm::uvec2 ends(triangle[side], triangle[(side + 1) % 3]);
            const float opacity = std::max(m_solid.opacities[ends.x], m_solid.opacities[ends.y]);
            if (kind == NoSide || opacity <= 0)
                continue;
            // By its middle, since a seam has copies of the vertices.
            const glm::dvec3 middle = m_solid.points[ends.x] + m_solid.points[ends.y];
            Edge& edge = m_edges[{middle.z, middle.x, middle.y}];
            edge.line = {project(m_solid.points[ends.x]), project(m_solid.points[ends.y])};
            edge.color =
                toQt(kind == PlainSide ? inkOf(m_frame, m_style) : strutColor(kind), int(std::lround(255 * opacity)));
            edge.isInFront |= facesEye(triangle);
            edge.beside = project(m_solid.points[triangle[(side + 2) % 3]]);
            ++edge.triangles;
        }
    }

    void paintFaces(bool inFront)
    {
        if (!hasFlatFaces(m_style) || m_style.shading == Shading::Wireframe)
            return;
        for (const glm::uvec3& triangle : m_solid.triangles) {
            if (facesEye(triangle) != inFront)
                continue;
            const QColor color = litColor(m_style.color, normalOf(triangle) * (inFront ? 1.0 : -1.0));
            const QPolygonF face({project(m_solid.points[triangle.x]), project(m_solid.points[triangle.y]),
                                  project(m_solid.points[triangle.z])});
            // Without a thin outline, the background would show between antialiased neighbours.
            m_painter.setPen(QPen(color, 0.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            m_painter.setBrush(color);
            m_painter.drawPolygon(bounds().contains(face.boundingRect()) ? face : face.intersected(bounds()));
        }
    }

    /// Qt writes no clip into an SVG, so shapes are cut to this.
    [[nodiscard]] QRectF bounds() const
    {
        return QRect(m_view.rect.origin.x, m_view.rect.origin.y, m_view.rect.size.x, m_view.rect.size.y);
    }

    /// For a point of the inside. The rim winds round it just where no front face covers it.
    [[nodiscard]] bool isSeenThroughRim(const QPointF& point) const
    {
        int winding = 0;
        for (const QLineF& side : m_rim) {
            if ((side.y1() <= point.y()) != (side.y2() <= point.y()) &&
                side.pointAt((point.y() - side.y1()) / side.dy()).x() > point.x())
                winding += side.dy() > 0 ? 1 : -1;
        }
        return winding > 0;
    }

    /// Adds the pieces of a line that are in the view. If it is on the inside of a triangle, they must be seen too.
    void addPieces(QPainterPath& path, const QLineF& line, const std::optional<QPointF>& insideOf = std::nullopt) const
    {
        std::vector<double> cuts = {0, 1};
        const auto cutAt = [&](const QLineF& other) {
            if (QPointF crossing; line.intersects(other, &crossing) == QLineF::BoundedIntersection)
                cuts.push_back(QLineF(line.p1(), crossing).length() / line.length());
        };
        const QPolygonF frame(bounds());
        for (qsizetype side = 0; side < 4; ++side)
            cutAt({frame[side], frame[side + 1]});
        if (insideOf)
            std::ranges::for_each(m_rim, cutAt);
        std::ranges::sort(cuts);
        for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
            const QLineF piece(line.pointAt(cuts[cut - 1]), line.pointAt(cuts[cut]));
            // The rim's own edges are judged from just within their triangles.
            if (piece.length() > 1e-3 && bounds().contains(piece.center()) &&
                (!insideOf || isSeenThroughRim(QLineF(piece.center(), *insideOf).pointAt(1e-4)))) {
                path.moveTo(piece.p1());
                path.lineTo(piece.p2());
            }
        }
    }

    void addDashes(QPainterPath& path, const QLineF& line, double dash) const
    {
        const double half = line.length() / 2;
        const int beside = int(std::min((half + dash / 2) / (2 * dash), 1000.0));
        for (int number = -beside; number <= beside; ++number)
            addPieces(path, {line.pointAt(0.5 + std::max((2 * number - 0.5) * dash, -half) / (2 * half)),
                             line.pointAt(0.5 + std::min((2 * number + 0.5) * dash, half) / (2 * half))});
    }

    /// Those at the back, dashed, or else those that are seen. There is one path for each colour, which is easy to
    /// restyle.
    void paintEdges(bool dashed)
    {
        const double width = strokeWidth(m_frame, m_style);
        std::map<QRgb, QPainterPath> paths;
        for (const auto& [middle, edge] : m_edges) {
            QPainterPath& path = paths[edge.color.rgba()];
            if (edge.line.length() == 0 || (dashed && edge.isInFront))
                continue;
            if (dashed)
                addDashes(path, edge.line, width * dashLengthShare);
            else if (edge.isInFront || m_solid.isOpen)
                addPieces(path, edge.line, edge.isInFront ? std::nullopt : std::optional(edge.beside));
        }
        for (const auto& [color, path] : paths)
            m_painter.strokePath(path, QPen(QColor::fromRgba(color), dashed ? width * hiddenWidthShare : width,
                                            Qt::SolidLine, dashed ? Qt::FlatCap : Qt::RoundCap));
    }

    /// The outline of the unit sphere is the circle in which the eye's tangents touch it.
    void paintGhost(const SkinnedItem& ghost)
    {
        constexpr int corners = 180;
        const glm::dvec3 centre = m_view.camera.view[3];
        const double share = 1 - 1 / glm::dot(centre, centre);
        const glm::dvec3 right = glm::normalize(glm::cross(centre, {0, 1, 0})) * std::sqrt(share);
        const glm::dvec3 up = glm::cross(right, glm::normalize(centre));
        QPolygonF outline;
        for (int corner = 0; corner < corners; ++corner) {
            const double angle = 2 * std::numbers::pi * corner / corners;
            outline << project(centre * share + right * std::cos(angle) + up * std::sin(angle));
        }
        const glm::vec4& color = ghost.material.color;
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(QColor::fromRgbF(toSrgb(color.r), toSrgb(color.g), toSrgb(color.b), color.a));
        m_painter.drawPolygon(outline);
    }

    void paintDots(const SkinnedItem& dots)
    {
        std::vector<bool> isSeen(m_solid.points.size());
        for (const glm::uvec3& triangle : m_solid.triangles) {
            for (int k = 0; k < 3 && facesEye(triangle); ++k)
                isSeen[triangle[k]] = true;
        }
        const Lines& lines = *dots.lines;
        const double radius = lines.width / 2 * std::max(1.0, m_frame.size.y / 720.0);
        const Buffer<glm::vec4>& starts = std::get<SpheresItem>(m_view.items[0]).lod->coarsePositions;
        m_painter.setPen(QPen(QColor(0, 0, 0, int(150 * lines.opacity)), 1));
        m_painter.setBrush(toQt(lines.color, int(255 * lines.opacity)));
        // They are on the points that the level below lacks.
        for (std::size_t vertex = 0; vertex < isSeen.size(); ++vertex) {
            if (isSeen[vertex] && starts[vertex].w == 0)
                m_painter.drawEllipse(project(m_solid.points[vertex]), radius + 0.5, radius + 0.5);
        }
    }

    QPainter& m_painter;
    const Frame& m_frame;
    const View& m_view;
    const SurfaceStyle& m_style;
    Solid m_solid;
    /// Of a dome, each as its triangle runs along it.
    std::vector<QLineF> m_rim;
    std::map<std::array<double, 3>, Edge> m_edges;
};

} // namespace

const SurfaceStyle* sphereStyleIn(const View& view)
{
    if (view.items.empty())
        return nullptr;
    if (const auto* surface = std::get_if<SurfaceItem>(&view.items[0]))
        return &surface->style;
    const auto* spheres = std::get_if<SpheresItem>(&view.items[0]);
    return spheres && spheres->isAlone ? &spheres->style : nullptr;
}

bool hasFlatFaces(const SurfaceStyle& style)
{
    const bool isPlain = !style.texture && style.heat.kind == HeatMap::Kind::None;
    return style.shading == Shading::Wireframe || (style.shading == Shading::Flat && isPlain);
}

void paintSphere(QPainter& painter, const Frame& frame, const View& view)
{
    SpherePainter(painter, frame, view).paint();
}

} // namespace tessera::ui
