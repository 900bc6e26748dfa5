#pragma once

#include "subdivide/chosen_parts.h"

#include <functional>

namespace tessera::inline subdivision {

/// Whether a mesh's normals were guessed, and are not its maker's.
using HasGuessedNormals = std::function<bool(const MeshGroup::Member&)>;

/// The input as a scheme takes it, with the groups that are to be refined. It is copied only once something changes it.
class PreparedModel {
public:
    /// Both must outlive it.
    PreparedModel(const Model& input, const SubdivideOptions& options)
        : parts(input, options), m_model(&input), m_options(options)
    {
    }
    PreparedModel(const PreparedModel&) = delete;
    PreparedModel& operator=(const PreparedModel&) = delete;

    [[nodiscard]] const Model& model() const { return *m_model; }

    /// The groups are made anew.
    void replace(Model changed)
    {
        m_model = &m_own.emplace(std::move(changed));
        parts = ChosenParts(*m_model, m_options);
        welded.clear();
    }

    /// Calls change(group, member) for each chosen mesh, and then takes the meshes that it returned. Returns whether
    /// there were any.
    bool changeMeshes(const std::function<std::optional<Mesh>(std::size_t, std::size_t)>& change)
    {
        std::vector<std::pair<MeshGroup::Member, Mesh>> changes;
        for (std::size_t group = 0; group < parts.groups.size(); ++group) {
            for (std::size_t member = 0; member < parts.groups[group].members.size(); ++member) {
                if (std::optional<Mesh> mesh = change(group, member))
                    changes.emplace_back(parts.groups[group].members[member], std::move(*mesh));
            }
        }
        if (changes.empty())
            return false;
        Model changed = m_own ? std::move(*m_own) : Model(*m_model);
        for (auto& [place, mesh] : changes)
            changed.shapes[place.shape].primitives[place.primitive].mesh = std::move(mesh);
        replace(std::move(changed));
        return true;
    }

    /// A default one for a mesh that has none.
    [[nodiscard]] Material materialOf(const MeshGroup::Member& place) const
    {
        const int material = m_model->shapes[place.shape].primitives[place.primitive].material;
        return material < 0 ? Material() : m_model->materials[material];
    }

    ChosenParts parts;
    /// Each group as it was welded to find its shells, if a level can use that again.
    std::vector<WeldedSurface> welded;

private:
    const Model* m_model;
    const SubdivideOptions& m_options;
    std::optional<Model> m_own;
};

} // namespace tessera::inline subdivision
