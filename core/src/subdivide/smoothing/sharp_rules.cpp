#include "subdivide/smoothing/sharp_rules.h"

#include <algorithm>

namespace tessera::inline subdivision {
namespace {

struct SharpVertex {
    std::span<const SharpSpoke> spokes;
    std::span<const glm::vec3> in;
    glm::vec3 smooth;

    /// Only edges above `least` count.
    [[nodiscard]] glm::vec3 follow(float least, float ofNeighbour) const
    {
        int count = 0;
        glm::vec3 neighbours(0);
        for (const SharpSpoke& spoke : spokes) {
            if (spoke.sharpness > least) {
                count += spoke.neighbour == spoke.vertex ? 3 : 1;
                neighbours += in[spoke.neighbour];
            }
        }
        const glm::vec3 old = in[spokes[0].vertex];
        return count < 2 ? smooth : count > 2 ? old : old + (neighbours - 2.0F * old) * ofNeighbour;
    }

    [[nodiscard]] glm::vec3 atNextLevel() const
    {
        constexpr float ofNeighbour = 0.125F;
        float fading = 0;
        int count = 0;
        for (const SharpSpoke& spoke : spokes) {
            fading += spoke.sharpness <= 1 ? spoke.sharpness : 0;
            count += spoke.sharpness <= 1 ? 1 : 0;
        }
        const glm::vec3 now = follow(0, ofNeighbour);
        const auto holdsIt = [](const SharpSpoke& spoke) {
            return spoke.neighbour == spoke.vertex && spoke.sharpness > 1;
        };
        return count == 0 || std::ranges::any_of(spokes, holdsIt)
                   ? now
                   : glm::mix(follow(1, ofNeighbour), now, fading / float(count));
    }
};

} // namespace

void applySharpRules(std::vector<SharpSpoke> spokes, std::span<const glm::vec3> in, std::span<glm::vec3> out,
                     Destination destination)
{
    std::ranges::stable_sort(spokes, {}, &SharpSpoke::vertex);
    for (auto first = spokes.begin(); first != spokes.end();) {
        const std::uint32_t vertex = first->vertex;
        const auto end =
            std::find_if(first, spokes.end(), [&](const SharpSpoke& spoke) { return spoke.vertex != vertex; });
        const SharpVertex sharp{{first, end}, in, out[vertex]};
        out[vertex] = destination == Destination::Limit ? sharp.follow(0, 1.0F / 6) : sharp.atNextLevel();
        first = end;
    }
}

} // namespace tessera::inline subdivision
