#pragma once

#include "models/model_outcome.h"
#include "scene/loaded_model.h"

namespace tessera::python {

/// A model that Python holds. It never changes, so any thread may use it.
struct ModelHandle {
    std::shared_ptr<const Model> model;
    /// The model as it was read, or the one that it was made from. That knows the files that must not be written over.
    ui::ModelRef origin;

    /// As a command takes it.
    [[nodiscard]] ui::ModelRef loaded() const
    {
        if (origin && &origin->model == model.get())
            return origin;
        const auto made = std::make_shared<ui::LoadedModel>(*model, ui::LoadedModel::Use::Converting);
        if (origin) {
            made->path = origin->path;
            made->options = origin->options;
            made->inputs = origin->inputs;
        }
        return made;
    }
};

} // namespace tessera::python
