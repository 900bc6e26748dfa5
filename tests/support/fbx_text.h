#pragma once

#include <QByteArray>
#include <QList>

#include <bit>
#include <cstdint>
#include <vector>

namespace tessera::test {

/// Builds a text FBX file. Unless `settings` say otherwise, it is in metres with +Y up.
class FbxText {
public:
    static constexpr int step = 0x2, stepToNext = 0x102, linear = 0x4, cubic = 0x408;

    struct Key {
        double seconds = 0;
        double value = 0;
        int flags = linear;
        float slopeOut = 0;
        float nextSlopeIn = 0;
    };

    int version = 7400;
    QByteArray settings = property("UnitScaleFactor", "100");

    static QByteArray property(const QByteArray& name, const QByteArray& values)
    {
        return "P: \"" + name + R"(", "Number", "", "A",)" + values + "\n";
    }

    static QByteArray properties(const QByteArray& list) { return "Properties70: {\n" + list + "}\n"; }

    static QByteArray array(const QByteArray& name, const QByteArray& values)
    {
        return name + ": *" + QByteArray::number(values.count(',') + 1) + " {\na: " + values + "\n}\n";
    }

    /// Returns the object's id. It is connected to `owner`, or to that one's property `input`. 0 is the scene.
    int add(const QByteArray& kind, const QByteArray& name, const QByteArray& subclass, const QByteArray& body,
            int owner, const QByteArray& input = {})
    {
        const int id = ++m_lastId;
        m_objects += kind + ": " + QByteArray::number(id) + ", \"" + kind + "::" + name + "\", \"" + subclass +
                     "\" {\n" + body + "}\n";
        link(id, owner, input);
        return id;
    }

    void link(int id, int owner, const QByteArray& input = {})
    {
        const QByteArray ids = QByteArray::number(id) + "," + QByteArray::number(owner);
        if (owner >= 0)
            m_connections += input.isEmpty() ? "C: \"OO\"," + ids + "\n" : "C: \"OP\"," + ids + ", \"" + input + "\"\n";
    }

    int addNode(const QByteArray& name, const QByteArray& list = {}, int parent = 0)
    {
        return add("Model", name, "Mesh", properties(list), parent);
    }

    int addBone(const QByteArray& name, const QByteArray& list = {}, int parent = 0)
    {
        return add("Model", name, "LimbNode", properties(list), parent);
    }

    /// A box from the origin to (1, 2, 3).
    int addBox(int node, const QByteArray& layers = {})
    {
        return add("Geometry", "box", "Mesh",
                   array("Vertices", "0,0,0,1,0,0,0,2,0,1,2,0,0,0,3,1,0,3,0,2,3,1,2,3") +
                       array("PolygonVertexIndex", "0,2,3,-2,4,5,7,-7,0,1,5,-5,2,6,7,-4,0,4,6,-3,1,3,7,-6") + layers,
                   node);
    }

    int addTake(double seconds)
    {
        return add("AnimationStack", "take", "",
                   properties(property("LocalStart", "0") + property("LocalStop", ticks(seconds))), -1);
    }

    int addLayer(int take, const QByteArray& list = {})
    {
        return add("AnimationLayer", "layer", "", properties(list), take);
    }

    /// `component` is X, Y or Z. `more` is added to the curve's record.
    void animate(int layer, int node, const QByteArray& input, const QByteArray& component,
                 const std::vector<Key>& keys, const QByteArray& more = {})
    {
        const auto bits = [](float number) { return QByteArray::number(std::bit_cast<std::int32_t>(number)); };
        QList<QByteArray> times, values, flags, data, runs;
        for (const Key& key : keys) {
            times << ticks(key.seconds);
            values << QByteArray::number(key.value);
            flags << QByteArray::number(key.flags);
            data << bits(key.slopeOut) << bits(key.nextSlopeIn) << "218434821"
                 << "0";
            runs << "1";
        }
        const int curveNode = add("AnimationCurveNode", "", "", {}, layer);
        link(curveNode, node, input);
        add("AnimationCurve", "", "",
            array("KeyTime", times.join(',')) + array("KeyValueFloat", values.join(',')) +
                array("KeyAttrFlags", flags.join(',')) + array("KeyAttrDataFloat", data.join(',')) +
                array("KeyAttrRefCount", runs.join(',')) + more,
            curveNode, "d|" + component);
    }

    [[nodiscard]] QByteArray text() const
    {
        return "FBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: " + QByteArray::number(version) +
               "\n}\nGlobalSettings: {\n" + properties(settings) + "}\nObjects: {\n" + m_objects +
               "}\nConnections: {\n" + m_connections + "}\n";
    }

private:
    static QByteArray ticks(double seconds) { return QByteArray::number(qRound64(seconds * 46186158000)); }

    int m_lastId = 1000;
    QByteArray m_objects;
    QByteArray m_connections;
};

} // namespace tessera::test
