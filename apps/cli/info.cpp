#include "commands.hpp"
#include "messages.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace cli {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const mural::ContextInfo& info) {
    const mural::Features& features = info.features;
    const mural::SurfaceFormat& format = info.format;
    return {{"backend", name_of(info.backend)},
            {"platform", info.platform},
            {"renderer", info.renderer},
            {"vendor", info.vendor},
            {"version", info.version_text},
            {"api", name_of(info.api)},
            {"hardware", info.hardware},
            {"gpu_problem", info.gpu_problem},
            {"format",
             {{"color_bits", format.color_bits},
              {"alpha_bits", format.alpha_bits},
              {"depth_bits", format.depth_bits},
              {"stencil_bits", format.stencil_bits},
              {"samples", format.samples},
              {"double_buffered", format.double_buffered}}},
            {"features",
             {{"framebuffers", features.framebuffers},
              {"multisampling", features.multisampling},
              {"pixel_buffers", features.pixel_buffers},
              {"fences", features.fences}}},
            {"limits",
             {{"texture_size", info.max_texture_size},
              {"target_size", info.max_target_size},
              {"viewport", {info.max_viewport.width, info.max_viewport.height}},
              {"samples", info.max_samples},
              {"color_attachments", info.max_color_attachments},
              {"image_side", mural::max_image_side},
              {"image_pixels", mural::max_image_area}}}};
}

Json describe(const mural::Device& device) {
    return {{"index", device.index},
            {"name", device.name},
            {"hardware", device.hardware},
            {"uuid", device.uuid},
            {"drm_node", device.drm_node},
            {"render_node", device.render_node},
            {"cuda_ordinal", device.cuda_ordinal ? Json(*device.cuda_ordinal) : Json()},
            {"hidden", device.hidden},
            {"problem", device.problem}};
}

/// The context that these options give, or why they give none. A driver that has only OpenGL 2.1 still
/// counts.
Json try_context(mural::ContextOptions options) {
    std::string problem;
    for (const mural::Api api : {mural::Api::core, mural::Api::compatibility}) {
        options.api = api;
        try {
            return describe(mural::Context::headless(options).info());
        } catch (const mural::Error& error) {
            if (problem.empty()) problem = error.what();
        }
    }
    return {{"problem", problem}};
}

/// An indented outline that leaves out what is empty.
void print(const Json& object, std::size_t indent) {
    for (const auto& [key, value] : object.items()) {
        if (value.empty() || (value.is_string() && value.get<std::string>().empty())) continue;
        std::string label = std::string(indent, ' ') + key;
        std::ranges::replace(label, '_', ' ');
        if (value.is_object() || (value.is_array() && value[0].is_object())) {
            fmt::print("{}\n", label);
            print(value, indent + 2);
        } else {
            fmt::print("{:<24}{}\n", label,
                       value.is_string()    ? value.get<std::string>()
                       : value.is_boolean() ? (value == true ? "yes" : "no")
                                            : value.dump());
        }
    }
}

}  // namespace

ExitStatus run(const InfoCommand& command) {
    Json report{{"mural", MURAL_VERSION},
                {"context", try_context(command.context)},
                {"backends", Json::object()},
                {"devices", Json::array()}};
    for (const mural::Backend backend : {mural::Backend::egl, mural::Backend::glx, mural::Backend::wgl}) {
        const Json context = try_context({.backend = backend});
        const char* detail = context.contains("problem") ? "problem" : "renderer";
        report["backends"][std::string(name_of(backend))] = {{"available", !context.contains("problem")},
                                                             {detail, context[detail]}};
    }
    for (const mural::Device& device : mural::list_devices()) report["devices"].push_back(describe(device));

    if (command.json) {
        fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
    } else {
        print(report, 0);
    }
    return report["context"].contains("problem") ? failed : done;
}

}  // namespace cli
