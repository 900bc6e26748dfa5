#pragma once

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// A model in which the faces outside a selection are parts of their own, which `except` names. All that leaves parts
/// alone then leaves those faces alone.
class SelectedParts {
public:
    /// Whether a scheme or the simplifier has to be held back. A relief follows the selection by itself.
    static bool areNeeded(const SubdivideOptions& options);

    /// The model is valid. Throws OptionError if nothing is selected.
    SelectedParts(const Model& input, const SubdivideOptions& options, const JobControl& job);

    /// Makes the parts one again, in a result of `model` and in any errors of its triangles.
    void rejoin(Model& result, ErrorReport* errors, const JobControl& job) const;

    Model model;
    /// In place of the options' `only` and `except`.
    std::vector<std::string> except;

private:
    /// For each shape: the primitive that each of its added ones was taken from.
    std::vector<std::vector<std::size_t>> m_takenFrom;
};

} // namespace tessera::inline subdivision
