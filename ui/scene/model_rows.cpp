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
    table.add(&Settings::model,
              {.name = "animation",
               .label = "Animations",
               .help = "Adds the clips of an FBX, glTF or SMD file with the same bones, or of a folder of such files",
               .repeatable = true,
               .needs = {Need{takesFiles<ListOf::Animations>}.because("Open an FBX, glTF or SMD model first.")},
               .onChange = std::move(file.onChange)});
}

void addReadingSettings(SettingTable& table)
{
    table.add(&Settings::reading, &ReadOptions::up,
              {.name = "input-up",
               .label = "Up axis",
               .help = "The axis that points up in the file, if its format does not say. Most CAD files have Z up",
               .defaultText = "z for STL, and y for OBJ and PLY",
               .choices = {"auto", "y", "z"},
               .affectsReading = true});
    table.add(&Settings::reading, &ReadOptions::vertexColors,
              {.name = "vertex-colors",
               .label = "Vertex colours",
               .help = "The colour space of the vertex colours in OBJ and PLY files",
               .choices = {"srgb", "linear"},
               .affectsReading = true});
    table.add(&Settings::model,
              {.name = "flex",
               .label = "Flex files",
               .help = "Adds a VTA file to an SMD model. Its frames become morph targets",
               .repeatable = true,
               .listOf = ListOf::Flexes,
               .needs = {Need{takesFiles<ListOf::Flexes>}.because("Only an SMD model takes flex files.")},
               .onChange = table.model()->onChange});
    table.add(
        &Settings::model,
        {.name = "texture-path",
         .label = "Texture folders",
         .help = "Another folder in which to look for textures and buffers",
         .placeholder = "DIR",
         .repeatable = true,
         .listOf = ListOf::Folders,
         .needs = {when<Settings>([](const auto& s) { return s.model != nullptr; }).because("Open a model first.")}});
    table.add(&Settings::reading, &ReadOptions::confine,
              {.name = "confine",
               .label = "Only read from these folders",
               .help = "Reads files only from the model's folder and the texture folders, and not from the working "
                       "folder or from folders beside the model's",
               .affectsReading = true});
}

} // namespace tessera::ui
