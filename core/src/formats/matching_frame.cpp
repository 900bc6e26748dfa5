#include <tessera/formats.h>

#include "formats/format_table.h"
#include "formats/source.h"
#include "model/axes.h"
#include "model/hierarchy.h"
#include "model/validation.h"

namespace tessera {

void matchUnitsAndAxes(Model& model, const Model& reference)
{
    validate(model, Validation::Structure);
    if (!model.source || !reference.source)
        return;
    const ModelSource& from = *model.source;
    const ModelSource& to = *reference.source;
    glm::dmat4 change(1);
    if (from.format->metresPerUnit > 0 && to.format->metresPerUnit > 0)
        change = glm::dmat3(from.format->metresPerUnit / to.format->metresPerUnit);
    // Between formats that fix no axis, the numbers in the files are what agree.
    if (from.upInFile && to.upInFile && from.upInFile != to.upInFile)
        change *= to.upInFile == UpAxis::Z ? zUpToYUp : glm::transpose(zUpToYUp);
    if (change == glm::dmat4(1))
        return;
    for (const Placement& placement : placements(model)) {
        if (placement.node < 0)
            model.nodes.push_back({.shape = int(placement.shape)});
    }
    for (Node& node : model.nodes)
        node.parent = node.parent < 0 ? int(model.nodes.size()) : node.parent;
    model.nodes.push_back({.matrix = change});
}

} // namespace tessera
