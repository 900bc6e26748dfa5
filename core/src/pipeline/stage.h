#pragma once

#include "pipeline/plan.h"

namespace tessera::inline pipeline {

/// The model between two stages, and what has been reported so far. The input is copied only once a stage changes it.
class Work {
public:
    /// The model must outlive it.
    explicit Work(const Model& input) : m_input(&input) {}

    [[nodiscard]] const Model& model() const { return m_own ? *m_own : *m_input; }
    [[nodiscard]] Model& edit() { return m_own ? *m_own : m_own.emplace(*m_input); }
    void replace(Model model) { m_own = std::move(model); }

    RefineReport report;
    /// Once parts have been merged: patterns for the chosen ones, in place of those of the options.
    std::optional<std::vector<std::string>> chosenParts;
    /// As ReliefReport::unmoved.
    std::vector<glm::vec3> unmoved;

private:
    const Model* m_input;
    std::optional<Model> m_own;
};

/// One step of a job. It takes a model, leaves a model and adds to the report, and knows nothing of the other stages.
struct Stage {
    std::function<void(const Plan&, Work&, const JobControl&)> run;
    /// Its share of the progress bar, relative to the other stages'.
    double weight = 0;
};

} // namespace tessera::inline pipeline
