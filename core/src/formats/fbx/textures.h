#pragma once

#include "formats/fbx/document.h"

namespace tessera::fbx {

/// Finds the images of textures, within the file or beside it, each once.
class TextureReader {
public:
    explicit TextureReader(Document& document);

    /// It has no image if that is missing, which adds a warning. `uvSets` are the names of the mesh's sets.
    TextureMap read(const Object& texture, std::span<const std::string> uvSets);

private:
    const Object* findFileTexture(const Object& texture);
    [[nodiscard]] const Object* videoWithContent(const Object& texture, std::span<const std::string_view> names) const;
    SharedImageFile imageOf(const Object& texture);
    [[nodiscard]] Input::FoundImage embedded(const Object& video, const std::string& name) const;

    Document& m_document;
    /// By each of their names. Content that several share is stored in only one.
    std::map<std::string_view, const Object*> m_videosWithContent;
    /// By the video that holds one, or else by its name.
    std::map<std::pair<const Object*, std::string_view>, SharedImageFile> m_images;
};

} // namespace tessera::fbx
