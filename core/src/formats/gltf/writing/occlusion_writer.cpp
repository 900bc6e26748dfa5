#include "formats/gltf/writing/occlusion_writer.h"

#include "base/material_maps.h"
#include "formats/occlusion_product.h"

namespace tessera::gltf {
namespace {

/// Where one material is used with one bake.
struct BakeUse {
    /// The material whose Material::occlusionImage it is; null where there is no bake.
    const Material* baked = nullptr;
    std::vector<const Mesh*> meshes;
    /// The material's number, in primitives and in their variants.
    std::vector<Json*> references;
};

TextureMap mappingOfBake(const Material& material)
{
    const std::optional<int> set = material.occlusionTexCoordSet;
    TextureMap mapping = set ? TextureMap{.texCoordSet = *set} : baseMappingOf(material);
    mapping.isPixelated = false;
    return mapping;
}

const Material* bakedOrNull(const Material& material)
{
    return material.occlusionImage >= 0 ? &material : nullptr;
}

bool areSameBake(const Material* a, const Material* b)
{
    return a && b ? a->occlusionImage == b->occlusionImage && mappingOfBake(*a) == mappingOfBake(*b) : a == b;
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
        if (bakedOrNull(materials[material]))
            uses[material].push_back({&materials[material]});
    }
    for (std::size_t shape = 0; shape < context.model.shapes.size(); ++shape) {
        for (const auto& [primitive, entry] : surfacesOf(context, shape)) {
            const Material* baked = primitive->material < 0 ? nullptr : bakedOrNull(materials[primitive->material]);
            for (Json* reference : materialReferencesOf(*entry)) {
                if (*reference >= materials.size())
                    continue;
                std::vector<BakeUse>& own = uses[reference->get<std::size_t>()];
                auto use =
                    std::ranges::find_if(own, [&](const BakeUse& other) { return areSameBake(other.baked, baked); });
                use = use == own.end() ? own.insert(use, {baked}) : use;
                use->meshes.push_back(&primitive->mesh);
                use->references.push_back(reference);
            }
        }
    }
    return uses;
}

void giveBake(WriteContext& context, TextureWriter& textures, const Material& material, const BakeUse& use, Json& entry)
{
    const TextureMap mapping = mappingOfBake(*use.baked);
    TextureWriter::Written image = textures.imageOfModel(use.baked->occlusionImage);
    if (image.index < 0)
        return;
    if (material.occlusionMap.image) {
        context.bakedImages.insert(image.index);
        const EncodedImage& bake = context.model.images[use.baked->occlusionImage];
        std::string product = multiplyOcclusion(bake.bytes, mapping, material, use.meshes, context.output.sideJob());
        if (product.empty()) {
            context.output.warn(fmt::format(
                "the occlusion map of '{}' cannot be decoded, so it stays, and gets no bake.", material.name));
            return;
        }
        image = textures.addPng(bake.name, std::move(product));
    }
    if (material.isUnlit)
        context.output.advise(
            fmt::format("the material '{}' is unlit, so players ignore its occlusion map.", material.name));
    Json texture = Json::object();
    textures.setTexture(texture, mapping, image);
    textures.setCoordinates(texture, mapping, material.name);
    entry["occlusionTexture"] = std::move(texture);
}

} // namespace

void writeBakedOcclusion(WriteContext& context, TextureWriter& textures)
{
    if (std::ranges::none_of(context.model.materials, bakedOrNull))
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
            if (use.baked)
                giveBake(context, textures, context.model.materials[material], use, entries[place]);
        }
    }
}

} // namespace tessera::gltf
