#pragma once

#include "bake/placed_parts.h"
#include "pipeline/stage.h"

namespace tessera::inline pipeline {

/// The two stages of a bake of maps, which go before and after simplifying.
class MapStages {
public:
    /// The cleaned input must outlive it.
    explicit MapStages(const Model& cleaned) : m_cleaned(cleaned) {}

    /// Sets the fine model aside. If the result is to be unwrapped, it frees the simplifier of seams and materials.
    void prepare(const Plan& plan, Work& work, const JobControl& job);
    void bake(const Plan& plan, Work& work, const JobControl& job);

private:
    const Model& m_cleaned;
    std::optional<Model> m_fine;
    std::vector<PartPlace> m_parts;
    std::optional<bool> m_unwraps;
};

/// A stage that adds a set of texture coordinates, if that is asked for without a bake of maps.
void addTexCoordSet(const Plan& plan, Work& work, const JobControl& job);

} // namespace tessera::inline pipeline
