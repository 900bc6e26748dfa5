#include "scene/model_rows.h"

#include "scene/loaded_model.h"

namespace tessera::ui {

template <ListOf List>
static bool takesFiles(const Settings& settings)
{
    return settings.model && settings.model->takes(List);
}

void addModelSettings(SettingTable& table, Setting file, const Rule& onNewAnimation)
{
    file.name = "model";
    table.add(&Settings::model, file);
    if (onNewAnimation)
        file.onChange.push_back(onNewAnimation);
    table.add(
        &Settings::model,
        {.name = "animation",
         .label = "Animations",
         .help =
             "An FBX, glTF or SMD file of clips for the same bones, or a folder of them; may be given several times",
         .repeatable = true,
         .needs = {{takesFiles<ListOf::Animations>}},
         .onChange = std::move(file.onChange)});
}

void addReadingSettings(SettingTable& table)
{
    table.add(&Settings::reading, &ReadOptions::up,
              {.name = "input-up",
               .label = "Up axis",
               .help = "Which way is up in the model, if its format does not say; CAD files mostly have z",
               .defaultText = "z for STL, and y for OBJ and PLY",
               .choices = {"auto", "y", "z"},
               .affectsReading = true});
    table.add(&Settings::reading, &ReadOptions::vertexColors,
              {.name = "vertex-colors",
               .label = "Colours",
               .help = "How OBJ and PLY files hold vertex colours",
               .choices = {"srgb", "linear"},
               .affectsReading = true});
    table.add(&Settings::model,
              {.name = "flex",
               .label = "Flexes",
               .help = "A VTA file for an SMD reference, whose frames become morph targets; may be given several times",
               .repeatable = true,
               .listOf = ListOf::Flexes,
               .needs = {{takesFiles<ListOf::Flexes>}},
               .onChange = table.model()->onChange});
    table.add(&Settings::model,
              {.name = "texture-path",
               .label = "Folders",
               .help = "A further folder to read textures and buffers from; may be given several times",
               .placeholder = "DIR",
               .repeatable = true,
               .listOf = ListOf::Folders,
               .needs = {when<Settings>([](const auto& s) { return s.model != nullptr; })}});
    table.add(&Settings::reading, &ReadOptions::confine,
              {.name = "confine",
               .label = "Only these folders",
               .help = "Do not read from the working folder, nor from textures or materials beside the model's folder",
               .affectsReading = true});
}

} // namespace tessera::ui
