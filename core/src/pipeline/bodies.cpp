#include "pipeline/bodies.h"

namespace tessera::inline pipeline {
namespace {

void showOnly(Model& model, const BodyGroup& group, std::size_t chosen)
{
    for (std::size_t index = 0; index < group.choices.size(); ++index) {
        if (const int node = group.choices[index].node; node >= 0)
            model.nodes[node].visible = index == chosen;
    }
}

std::vector<int> hiddenChoices(const Model& model)
{
    std::vector<int> nodes;
    for (const BodyGroup& group : bodyGroups(model)) {
        for (const BodyGroup::Choice& choice : group.choices) {
            if (choice.node >= 0 && model.nodes[choice.node].shape >= 0 && !model.nodes[choice.node].visible)
                nodes.push_back(choice.node);
        }
    }
    return nodes;
}

/// Their nodes stay, empty, so that no other's number changes.
void leaveOutHidden(Model& model)
{
    for (const int node : hiddenChoices(model))
        model.nodes[node] = {.name = model.nodes[node].name, .parent = model.nodes[node].parent};
    std::vector<Shape> shapes;
    std::vector<int> keptAs(model.shapes.size(), -1);
    for (Node& node : model.nodes) {
        if (node.shape >= 0 && keptAs[node.shape] < 0) {
            keptAs[node.shape] = int(shapes.size());
            shapes.push_back(std::move(model.shapes[node.shape]));
        }
        node.shape = node.shape < 0 ? -1 : keptAs[node.shape];
    }
    model.shapes = std::move(shapes);
}

} // namespace

std::optional<Model> withChosenBodies(const Model& model, const RefineOptions& options, const FormatRow& row)
{
    const bool canHide = row.format.holds.hierarchy == Support::Full;
    const bool leavesOut =
        !options.destination.empty() && !row.format.isScript && (!canHide || !options.bodies.empty());
    const std::vector<BodyGroup> groups = bodyGroups(model);
    if (options.bodies.empty() && (!leavesOut || groups.empty()))
        return std::nullopt;
    validate(model);
    Model chosen = model;
    const std::vector<std::optional<std::size_t>> choices = chooseBodies(groups, options.bodies);
    for (std::size_t group = 0; group < groups.size(); ++group) {
        if (choices[group])
            showOnly(chosen, groups[group], *choices[group]);
    }
    if (leavesOut)
        leaveOutHidden(chosen);
    return chosen;
}

void warnOfHiddenBodies(const Plan& plan, Work& work, const JobControl& /*job*/)
{
    const std::vector<BodyGroup> groups = bodyGroups(work.model());
    if (plan.options.destination.empty() || plan.format.format.isScript || !plan.options.bodies.empty() ||
        groups.empty())
        return;
    const bool holdsOthers = !hiddenChoices(work.model()).empty();
    const Diagnostic firstOnly(
        DiagnosticCode::OutputNotice,
        holdsOthers
            ? "The first choice of each body group is shown, and the others are in the file but outside its scene."
            : "Only the first choice of each body group is written.");
    work.report.warnings.push_back(firstOnly.withAdvice(
        holdsOthers ? "To write only one, choose with {}." : "Choose others with {}.", {OptionId::Bodies}));
}

} // namespace tessera::inline pipeline
