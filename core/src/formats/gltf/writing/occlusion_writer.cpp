#include "formats/gltf/writing/texture_writer.h"
#include "formats/occlusion_product.h"

namespace tessera::gltf {
namespace {

/// Where one material is used with one bake.
struct BakeUse {
    /// It has no image where there is no bake.
    TextureMap bake;
    std::vector<const Mesh*> meshes;
    /// The material's number, in primitives and in their variants.
    std::vector<Json*> references;
};

bool isBaked(const Material& material)
{
    return material.bakedOcclusionMap.image != nullptr;
}

std::vector<Json*> materialReferencesOf(Json& primitive)
{
    std::vector<Json*> references;
    if (primitive.contains("material"))
        references.push_back(&primitive["material"]);
    const Json::json_pointer place("/extensions/KHR_materials_variants/mappings");
    if (!primitive.contains(place) || !primitive[place].is_array())
        return references;
    for (Json& mapping : primitive[place]) {
        if (mapping.contains("material") && mapping["material"].is_number_integer() && mapping["material"] >= 0)
            references.push_back(&mapping["material"]);
    }
    return references;
}

/// For each material. A bake of its own comes first.
std::vector<std::vector<BakeUse>> findBakeUses(WriteContext& context)
{
    const std::vector<Material>& materials = context.model.materials;
    std::vector<std::vector<BakeUse>> uses(materials.size());
    for (std::size_t material = 0; material < materials.size(); ++material) {
        if (isBaked(materials[material]))
            uses[material].push_back({materials[material].bakedOcclusionMap});
    }
    for (std::size_t shape = 0; shape < context.model.shapes.size(); ++shape) {
        for (const auto& [primitive, entry] : surfacesOf(context, shape)) {
            const TextureMap bake =
                primitive->material < 0 ? TextureMap() : materials[primitive->material].bakedOcclusionMap;
            for (Json* reference : materialReferencesOf(*entry)) {
                if (*reference >= materials.size())
                    continue;
                std::vector<BakeUse>& own = uses[reference->get<std::size_t>()];
                auto use = std::ranges::find(own, bake, &BakeUse::bake);
                use = use == own.end() ? own.insert(use, {bake}) : use;
                use->meshes.push_back(&primitive->mesh);
                use->references.push_back(reference);
            }
        }
    }
    return uses;
}

void giveBake(WriteContext& context, TextureWriter& textures, const Material& material, const BakeUse& use, Json& entry)
{
    TextureWriter::Written image = textures.imageOf(use.bake);
    if (image.index < 0)
        return;
    if (material.occlusionMap.image) {
        context.bakedImages.insert(image.index);
        std::string product = multiplyOcclusion(use.bake, material, use.meshes, context.output.sideJob());
        if (product.empty()) {
            context.output.warn(fmt::format(
                "the occlusion map of '{}' cannot be decoded, so it stays, and gets no bake.", material.name));
            return;
        }
        image = textures.addPng(use.bake.image->name, std::move(product));
    }
    if (material.isUnlit)
        context.output.advise(
            fmt::format("the material '{}' is unlit, so players ignore its occlusion map.", material.name));
    Json texture = Json::object();
    textures.setTexture(texture, use.bake, image);
    textures.setCoordinates(texture, use.bake, material.name);
    entry["occlusionTexture"] = std::move(texture);
}

} // namespace

void writeBakedOcclusion(WriteContext& context, TextureWriter& textures)
{
    if (std::ranges::none_of(context.model.materials, isBaked))
        return;
    Json& entries = context.draft.tree["materials"];
    const std::vector<std::vector<BakeUse>> uses = findBakeUses(context);
    for (std::size_t material = 0; material < uses.size(); ++material) {
        const Json unbaked = entries[material];
        for (const BakeUse& use : uses[material]) {
            const std::size_t place = &use == uses[material].data() ? material : entries.size();
            entries[place] = unbaked;
            for (Json* reference : use.references)
                *reference = place;
            if (use.bake.image)
                giveBake(context, textures, context.model.materials[material], use, entries[place]);
        }
    }
}

} // namespace tessera::gltf
