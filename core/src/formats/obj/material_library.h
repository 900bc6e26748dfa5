#pragma once

#include "formats/io/text_reader.h"
#include "formats/obj/source.h"
#include "formats/separate_maps.h"

#include <set>

namespace tessera::inline formats {

/// Gives a model and its source the materials of an OBJ file.
class MaterialLibrary {
public:
    MaterialLibrary(Input& input, ObjSource& source) : m_input(input), m_source(source) {}

    /// Takes what follows `mtllib`: one name, which may hold spaces, or several. A missing file is a warning.
    void load(std::string_view names);
    /// A material that no library defines is made, with only its name.
    int find(std::string_view name);
    /// Call last.
    void finish();

private:
    void read(const std::filesystem::path& path);
    void readMap(Input& library, TextReader& text, std::string_view keyword, int material);

    void readTransparency(TextReader& text, int material);
    /// `Tr` counts only where there is no `d`.
    void applyTransparencies();

    Input& m_input;
    ObjSource& m_source;
    std::map<std::string, int, std::less<>> m_materials;
    std::map<std::string, SharedImageFile> m_images;
    std::set<std::filesystem::path> m_files;
    std::set<std::string> m_beyondModel;
    SeparateMaps m_otherMaps;
    // These three are by material.
    std::set<int> m_hasOpacity;
    std::set<int> m_hasRoughness;
    std::map<int, float> m_transparencies;
};

} // namespace tessera::inline formats
