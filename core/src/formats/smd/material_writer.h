#pragma once

#include "formats/flattened_model.h"
#include "formats/io/output.h"
#include "formats/smd/names.h"
#include "images/images.h"

namespace tessera::smd {

/// Writes materials as an engine takes them: for GoldSrc an 8-bit BMP beside the model, and for Source a VMT and a VTF
/// below `materials`. Each is one picture, with its colour and its occlusion multiplied in.
class MaterialWriter {
public:
    MaterialWriter(const Model& model, const FlattenedModel& flattened, Engine engine, Output& output);

    /// What the reference must call it. The first call writes its files. It may be −1.
    const std::string& nameOf(int material);

    /// For Source: where they are, below `materials`.
    [[nodiscard]] std::string folder() const;
    /// For GoldSrc: those that are cut out.
    [[nodiscard]] const std::vector<std::string>& masked() const { return m_masked; }

private:
    [[nodiscard]] RgbaImage pictureOf(const Material& material) const;
    [[nodiscard]] glm::dvec2 repeatsOf(int material, const std::string& name) const;
    std::string writeForGoldSrc(int index, const Material& material);
    std::string writeForSource(const Material& material);
    std::string writeBumpMap(const Material& material, const std::string& place);

    const Model& m_model;
    const FlattenedModel& m_flattened;
    Engine m_engine;
    Output& m_output;
    UniqueNames m_uniqueNames;
    std::map<int, std::string> m_names;
    std::vector<std::string> m_masked;
};

} // namespace tessera::smd
