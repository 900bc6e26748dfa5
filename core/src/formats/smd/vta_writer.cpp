#include "formats/smd/vta_writer.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/smd/skeleton_writer.h"
#include "mesh/vertices.h"

namespace tessera::smd {
namespace {

/// Frame 0 is the reference.
void putFlexFrame(Stream& out, const Flexes& flexes, std::size_t frame)
{
    std::size_t number = 0;
    for (const auto& [mesh, targets] : flexes.meshes) {
        const auto target = std::size_t(frame == 0 ? -1 : targets[frame - 1]); // no mesh has target −1
        const auto normals = viewAs<glm::vec3>(mesh->find(attribute::normal));
        const auto moves = viewAs<glm::vec3>(findDeltas(*mesh, target, attribute::position));
        const auto turns = viewAs<glm::vec3>(findDeltas(*mesh, target, attribute::normal));
        for (std::size_t vertex = 0; vertex < mesh->positions.size(); ++vertex, ++number) {
            const glm::vec3 move = moves.empty() ? glm::vec3(0) : moves[vertex];
            const glm::vec3 turn = turns.empty() ? glm::vec3(0) : turns[vertex];
            if (frame > 0 && move == glm::vec3(0) && turn == glm::vec3(0))
                continue;
            out.print("{}", number);
            out.putNumbers(toZUp((mesh->positions[vertex] + move) * float(flexes.scale)));
            out.putNumbers(
                toZUp(turn == glm::vec3(0) ? normals[vertex] : unitOr(normals[vertex] + turn, normals[vertex])));
            out.put("\r\n");
        }
    }
}

} // namespace

void writeVta(Stream& out, std::span<const Bone> bones, const Flexes& flexes, const JobControl& job)
{
    const auto putTime = [&](std::size_t frame) {
        out.print("time {} # {}\r\n", flexes.firstTime + std::int64_t(frame),
                  frame == 0 ? "reference" : singleLine(flexes.names[frame - 1]));
    };
    writeNodes(out, 1, bones);
    out.put("skeleton\r\n");
    for (std::size_t frame = 0; frame <= flexes.names.size(); ++frame)
        putTime(frame);
    out.put("end\r\nvertexanimation\r\n");
    for (std::size_t frame = 0; frame <= flexes.names.size(); ++frame) {
        checkpoint(job, 0);
        putTime(frame);
        putFlexFrame(out, flexes, frame);
    }
    out.put("end\r\n");
}

} // namespace tessera::smd
