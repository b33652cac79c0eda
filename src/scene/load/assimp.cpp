#include "core/fail.hpp"
#include "core/text.hpp"
#include "scene/load/classic_material.hpp"
#include "scene/load/formats.hpp"
#include "scene/load/polygons.hpp"
#include "scene/load/uri.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>

namespace mural::scene {
namespace {

/// Assimp gets the model's bytes, and may open nothing else.
class NoFiles final : public Assimp::DefaultIOSystem {
    bool Exists(const char* /*file*/) const override { return false; }
    Assimp::IOStream* Open(const char* /*file*/, const char* /*mode*/) override { return nullptr; }
};

Vec3 vector_of(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

MatrixD matrix_of(const aiMatrix4x4& rows) {
    MatrixD matrix;
    for (unsigned i = 0; i < matrix.size(); ++i) matrix[i] = rows[i % 4][i / 4];
    return matrix;
}

ClassicMap map_of(const aiScene& file, const aiMaterial& material, std::initializer_list<aiTextureType> types,
                  bool names_are_uris) {
    for (const aiTextureType type : types) {
        aiString name;
        unsigned texcoord = 0;
        std::array<aiTextureMapMode, 3> modes{};
        if (material.GetTexture(type, 0, &name, nullptr, &texcoord, nullptr, nullptr, modes.data()) !=
            AI_SUCCESS)
            continue;

        ClassicMap result{{names_are_uris ? unescape_uri(name.C_Str()) : name.C_Str()},
                          {.texcoord = texcoord == 1 ? 1 : 0}};
        for (std::size_t axis = 0; axis < 2; ++axis) {
            result.map.wrap[axis] = modes[axis] == aiTextureMapMode_Wrap     ? Wrap::repeat
                                    : modes[axis] == aiTextureMapMode_Mirror ? Wrap::mirror
                                                                             : Wrap::clamp;
        }
        // A height of 0 marks a whole image file, whose length is the width.
        const aiTexture* held = file.GetEmbeddedTexture(name.C_Str());
        if (held != nullptr && held->mHeight == 0)
            result.source.bytes.emplace(reinterpret_cast<const char*>(held->pcData), held->mWidth);
        return result;
    }
    return {};
}

ClassicMaterial material_of(const aiScene& file, const aiMaterial& material, bool is_collada) {
    const auto map = [&](std::initializer_list<aiTextureType> types) {
        return map_of(file, material, types, is_collada);
    };
    ClassicMaterial result{
        .diffuse_map = map({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}),
        .emissive_map = map({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}),
        .opacity_map = map({aiTextureType_OPACITY}),
        .bump_map = map({aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS, aiTextureType_HEIGHT})};
    aiColor3D color;
    if (material.Get(AI_MATKEY_COLOR_DIFFUSE, color) == AI_SUCCESS)
        result.diffuse = {color.r, color.g, color.b};
    if (material.Get(AI_MATKEY_COLOR_EMISSIVE, color) == AI_SUCCESS)
        result.emissive = {color.r, color.g, color.b};
    if (float exponent = 0; material.Get(AI_MATKEY_SHININESS, exponent) == AI_SUCCESS)
        result.shininess = exponent;
    material.Get(AI_MATKEY_OPACITY, result.opacity);
    material.Get(AI_MATKEY_METALLIC_FACTOR, result.metallic);
    return result;
}

void read_influences(const aiMesh& source, Mesh& mesh) {
    std::vector<std::size_t> counts(source.mNumVertices);
    for (unsigned joint = 0; joint < source.mNumBones; ++joint) {
        for (const aiVertexWeight& weight :
             std::span(source.mBones[joint]->mWeights, source.mBones[joint]->mNumWeights)) {
            if (weight.mVertexId >= counts.size() || weight.mWeight == 0) continue;
            const std::size_t slot = counts[weight.mVertexId]++;
            if (slot / 4 == mesh.influences.size()) mesh.influences.emplace_back(counts.size());
            Influence& influence = mesh.influences[slot / 4][weight.mVertexId];
            influence.joints[slot % 4] = joint;
            influence.weights[slot % 4] = weight.mWeight;
        }
    }
}

std::shared_ptr<Mesh> mesh_of(const aiMesh& source) {
    Mesh mesh;
    for (unsigned i = 0; i < source.mNumVertices; ++i) {
        mesh.positions.push_back(vector_of(source.mVertices[i]));
        if (source.HasNormals()) mesh.normals.push_back(vector_of(source.mNormals[i]));
        for (unsigned set = 0; set < 2 && source.HasTextureCoords(set); ++set) {
            mesh.texcoords[set].push_back(
                {source.mTextureCoords[set][i].x, 1 - source.mTextureCoords[set][i].y});
        }
        if (!source.HasVertexColors(0)) continue;
        const aiColor4D& color = source.mColors[0][i];
        mesh.colors.push_back(file_color({color.r, color.g, color.b, 1}, 1));
    }
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        mesh.primitive = static_cast<Primitive>(std::clamp(face.mNumIndices, 1U, 3U));
        mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
    }
    read_influences(source, mesh);
    check(mesh);
    drop_unused_vertices(mesh);
    wind_by_normals(mesh);
    add_normals(mesh);
    return std::make_shared<Mesh>(std::move(mesh));
}

class Converter {
public:
    Converter(const aiScene& file, Assets& assets, bool is_collada) : file_(file) {
        std::vector<ClassicMaterial> classic;
        for (const aiMaterial* material : std::span(file.mMaterials, file.mNumMaterials))
            classic.push_back(material_of(file, *material, is_collada));
        const auto materials = convert_materials(classic, assets);
        for (const aiMesh* mesh : std::span(file.mMeshes, file.mNumMeshes))
            parts_.push_back({mesh_of(*mesh), materials.at(mesh->mMaterialIndex)});

        add_nodes();
        for (const aiCamera* camera : std::span(file.mCameras, file.mNumCameras))
            add_camera(*camera, is_collada);
        for (const aiAnimation* animation : std::span(file.mAnimations, file.mNumAnimations))
            add_animation(*animation);
        // Assimp stands a COLLADA scene upright itself.
        std::int32_t axis = 1;
        std::int32_t sign = 1;
        if (file.mMetaData != nullptr && file.mMetaData->Get("UpAxis", axis) &&
            file.mMetaData->Get("UpAxisSign", sign) && axis >= 0 && axis < 3) {
            scene_.up = {};
            scene_.up[axis] = sign < 0 ? -1 : 1;
        }
    }

    Scene take_scene() { return std::move(scene_); }

private:
    void add_nodes() {
        std::vector<std::pair<const aiNode*, NodeId>> nodes{{file_.mRootNode, scene_.add({})}};
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const auto [source, id] = nodes[i];
            scene_.nodes[id] = {.name = source->mName.C_Str(),
                                .transform = {.matrix = matrix_of(source->mTransformation)}};
            named_.try_emplace(source->mName.C_Str(), source, id);
            for (const aiNode* child : std::span(source->mChildren, source->mNumChildren))
                nodes.emplace_back(child, scene_.add({}, id));
        }
        for (const auto& [source, id] : nodes) {
            for (const unsigned mesh : std::span(source->mMeshes, source->mNumMeshes)) {
                const NodeId holder = file_.mMeshes[mesh]->HasBones()
                                          ? scene_.add({.skin = skin_of(*file_.mMeshes[mesh])}, id)
                                          : id;
                scene_.nodes[holder].parts.push_back(parts_[mesh]);
            }
        }
    }

    /// Null if a bone has no node, which leaves the mesh as it was modelled.
    [[nodiscard]] std::shared_ptr<Skin> skin_of(const aiMesh& mesh) const {
        Skin skin;
        for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
            const auto found = named_.find(bone->mName.C_Str());
            if (found == named_.end()) return nullptr;
            skin.joints.push_back(found->second.second);
            skin.inverse_bind_matrices.push_back(matrix_of(bone->mOffsetMatrix));
        }
        return std::make_shared<Skin>(std::move(skin));
    }

    void add_camera(const aiCamera& source, bool is_collada) {
        const auto found = named_.find(source.mName.C_Str());
        if (found == named_.end()) return;
        // Assimp gives COLLADA's whole angle, and half of FBX's.
        const double half_width = std::tan(is_collada ? source.mHorizontalFOV / 2 : source.mHorizontalFOV);
        const double angle =
            glm::degrees(2 * std::atan(half_width / (source.mAspect > 0 ? source.mAspect : 1)));
        const Camera camera{.focal_point = is_collada ? Point{0, 0, -1} : Point{1, 0, 0},
                            .view_angle = angle};
        scene_.add({.camera = camera}, found->second.second);
    }

    void add_animation(const aiAnimation& source) {
        const double seconds_per_tick = 1 / (source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 25);
        Animation animation{source.mName.C_Str()};
        for (const aiNodeAnim* channel : std::span(source.mChannels, source.mNumChannels)) {
            const auto found = named_.find(channel->mNodeName.C_Str());
            if (found == named_.end()) continue;
            const auto [node, id] = found->second;
            aiVector3D scale;
            aiQuaternion turn;
            aiVector3D place;
            node->mTransformation.Decompose(scale, turn, place);
            scene_.nodes[id].transform = {
                {place.x, place.y, place.z}, {turn.x, turn.y, turn.z, turn.w}, {scale.x, scale.y, scale.z}};

            const auto add = [&, id = id](Track::Property property, auto keys) {
                Track track{id, property};
                for (const auto& key : keys) {
                    track.times.push_back(static_cast<float>(key.mTime * seconds_per_tick));
                    track.values.insert(track.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
                    if constexpr (requires { key.mValue.w; }) track.values.push_back(key.mValue.w);
                }
                if (!keys.empty()) animation.tracks.push_back(std::move(track));
            };
            add(Track::Property::translation, std::span(channel->mPositionKeys, channel->mNumPositionKeys));
            add(Track::Property::rotation, std::span(channel->mRotationKeys, channel->mNumRotationKeys));
            add(Track::Property::scale, std::span(channel->mScalingKeys, channel->mNumScalingKeys));
        }
        scene_.animations.push_back(std::move(animation));
    }

    const aiScene& file_;
    std::vector<Part> parts_;
    Scene scene_;
    std::map<std::string_view, std::pair<const aiNode*, NodeId>> named_;
};

}  // namespace

Scene load_with_assimp(std::string_view bytes, Assets& assets) {
    const bool is_collada = lower_case(text(assets.model().extension())) == ".dae";
    Assimp::Importer importer;
    importer.SetIOHandler(new NoFiles);  // The importer deletes it.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                           aiProcess_JoinIdenticalVertices | aiProcess_TransformUVCoords;
    const aiScene* file =
        importer.ReadFileFromMemory(bytes.data(), bytes.size(), steps, is_collada ? "dae" : "fbx");
    if (file == nullptr) {
        const std::string reason = importer.GetErrorString();
        fail(ErrorCode::bad_model, "{}",
             reason.contains(AI_MEMORYIO_MAGIC_FILENAME) ? "it is damaged, or in another format" : reason);
    }
    return file->mRootNode != nullptr ? Converter(*file, assets, is_collada).take_scene() : Scene();
}

}  // namespace mural::scene
