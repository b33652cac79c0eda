#include "recording.hpp"

#include "delivery.hpp"
#include "lists.hpp"
#include "replay.hpp"
#include "side_effects.hpp"

#include <utility>

namespace capture {

struct Recording {
    MatrixStacks matrices_at_start;
    bool has_lists = false;
    bool has_bitmaps = false;
};

namespace {

/// The frame is drawn anew for each band of this size. Twins that are no larger are not worth avoiding.
std::int64_t band_bytes(const Take& take) {
    return std::min(std::int64_t{1} << 30, take.twins.budget() / 2);
}

bool is_worth_recording(Take& take, GLbitfield cleared) {
    const Context& context = *current_context;
    const GLbitfield needed = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT;
    const bool is_plain =
        gl().legacy && is_window_wanted() && !context.missed_drawing && context.active_queries.empty() &&
        context.group->targets.empty() && take.programs.in_use().empty() &&
        gl().integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0 && gl().integer(GL_ATTRIB_STACK_DEPTH) == 0 &&
        !gl().enabled(GL_SCISSOR_TEST) && !gl().enabled(GL_FRAMEBUFFER_SRGB) &&
        gl().integer(GL_COLOR_WRITEMASK) != GL_FALSE && gl().integer(GL_DEPTH_WRITEMASK) != GL_FALSE;
    if (!is_plain) return false;

    const Framebuffer window = take.framebuffer(GL_DRAW_FRAMEBUFFER, all_buffers);
    std::int64_t bytes = 0;
    for (const Attachment& image : window.attachments) {
        if ((image.format.buffers & needed & ~cleared) != 0 || take.twins.has_twins(image.id)) return false;
        bytes += image.size.area() * image.format.pixel_bytes * take.twins.grid().count();
    }
    return window.can_have_twins() && window.attachments[0].is_color() && bytes > band_bytes(take);
}

/// Ends the recording, and gives `work` its list, with the state as it was at the start.
void rewind(const std::function<void(Take&, const std::function<void()>& call, bool has_bitmaps)>& work) {
    const std::unique_ptr<Recording> recording(std::exchange(current_context->recording, nullptr));
    const GLuint list = std::exchange(current_context->open_list, 0);
    gl().EndList();
    pop_attributes();
    recording->matrices_at_start.restore();
    const auto call = [list] { gl().CallList(list); };
    if (recording->has_lists) with_take([&](Take& take) { work(take, call, recording->has_bitmaps); });

    // Once more, only to bring the state back to where the program left it.
    Scope scope;
    hide_from_program(scope);
    scope.enable(GL_RASTERIZER_DISCARD);
    call();
    gl().DeleteLists(list, 1);
}

void deliver_recording(Take& take, const std::function<void()>& call, bool has_bitmaps) {
    const Framebuffer window = take.framebuffer(GL_DRAW_FRAMEBUFFER, all_buffers);
    if (window.size() != surface_size()) return;
    Twins scratch({}, take.twins.budget());
    for (const Attachment& image : window.attachments) scratch.for_writing(image);
    const Image& color = *scratch.find(ImageId::window());

    RepeatableLists lists(call, has_bitmaps);
    Scope scope;
    TwinFramebuffer(scope, GL_DRAW_FRAMEBUFFER, scratch, window).select(0);
    TwinFramebuffer(scope, GL_READ_FRAMEBUFFER, color).select(0);
    const std::function<void(int)> shift = prepare_fixed_function(scope, take, window.size());
    const auto draw_twin = [&](int twin, Rect part) {
        Scope drawing;
        drawing.scissor(part);
        shift(twin);
        lists.repeat();
    };
    deliver(color.shape,
            {window.size(), take.twins.grid(), draw_twin, static_cast<std::size_t>(band_bytes(take))},
            lists.notes());
}

}  // namespace

void consider_recording(GLbitfield cleared) {
    bool is_worth_it = false;
    with_take([&](Take& take) { is_worth_it = is_worth_recording(take, cleared); });
    if (!is_worth_it) return;
    current_context->recording = new Recording;
    current_context->open_list = gl().GenLists(1);
    push_attributes(GL_ALL_ATTRIB_BITS);
    gl().NewList(current_context->open_list, GL_COMPILE_AND_EXECUTE);
}

void note_lists(bool have_bitmaps) {
    Recording& recording = *current_context->recording;
    recording.has_lists = true;
    recording.has_bitmaps = recording.has_bitmaps || have_bitmaps;
}

void stop_recording() {
    rewind(replay_lists);
}

void finish_recording() {
    if (is_recording()) rewind(deliver_recording);
}

}  // namespace capture
