#include "take.hpp"

#include "delivery.hpp"
#include "memory.hpp"
#include "probe.hpp"
#include "recording.hpp"
#include "side_effects.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace capture {
namespace {

constexpr std::chrono::seconds patience_with_collages{1};

constinit std::atomic<bool> frame_has_begun = false;
constinit std::atomic<bool> taking = false;
/// Made by the first piece of work. Not destroyed at exit, when its contexts may be gone.
constinit Take* take = nullptr;

Channel* open_channel() {
    const char* path = std::getenv(channel_variable);
    const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC | O_NOCTTY) : -1;
    if (file < 0) return nullptr;
    // The command may be long gone, and its number may belong to another process.
    struct stat status{};
    const bool is_ours = fstat(file, &status) == 0 && status.st_size == sizeof(Channel) &&
                         status.st_uid == geteuid() && status.st_nlink == 0;
    void* memory =
        is_ours ? mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return memory != MAP_FAILED ? static_cast<Channel*>(memory) : nullptr;
}

/// As the library is loaded, before the program can clear its environment.
[[gnu::constructor]] void announce() {
    if (channel() != nullptr) channel()->loaded = true;
}

void begin_frame() {
    frame_has_begun = true;
    channel()->ask_if_due();
    if (channel()->shot == Channel::wanted) taking = true;
}

void drop_take() {
    taking = false;
    delete std::exchange(take, nullptr);
}

/// True while the shot is still to be made.
bool work_on_take(const std::function<void(Take&)>& work) try {
    if (channel()->shot != Channel::wanted) return false;
    check_abilities();
    // Picking and feedback draw nothing, and would report each hit many times.
    if (gl().legacy && gl().integer(GL_RENDER_MODE) != GL_RENDER) return true;

    Scope scope;
    hide_from_program(scope);
    clear_litter();
    if (take == nullptr) take = new Take(channel()->settings);
    if (!current_context->has_passed_probe) check_fractional_viewports(take->twins.grid());
    current_context->has_passed_probe = true;
    work(*take);
    return channel()->shot == Channel::wanted;
} catch (const std::bad_alloc&) {
    refuse("the twins ran out of memory: lower --scale or make the window smaller");
    return false;
} catch (const std::exception& error) {
    refuse(error.what());
    return false;
}

/// Makes the shot, unless this frame cannot give it.
void finish_frame(Take& current) {
    const Context& context = *current_context;
    const Size size_at_start = current.window_sizes[context.surface];
    current.window_sizes.erase(context.surface);

    const Image* window = current.twins.find(ImageId::window());
    const bool is_whole = !context.missed_drawing && size_at_start == surface_size();
    if (window != nullptr && is_whole && is_window_wanted()) {
        if (window->lineage.drawn && !window->twins.empty()) return deliver(current.twins, *window);
        if (window->lineage.computed)
            throw std::runtime_error(
                "the frame is made by compute shaders, which cannot be run between pixels");
        if (window->lineage.is_collage() &&
            std::chrono::steady_clock::now() - current.start > patience_with_collages)
            current.takes_collages = true;
    }
    // The twins of other images stay, as a program may show in one frame what it drew in the one before.
    if (!context.missed_drawing && is_window_wanted()) ++channel()->cached_frames;
    current.twins.forget(ImageId::window());
    current.twins.forget(ImageId::of(GL_DEPTH, context.surface));
}

bool draws_to_front() {
    return !gl().es && gl().integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0 &&
           is_front(gl().integer(GL_DRAW_BUFFER));
}

}  // namespace

Take::Take(const Channel::Settings& settings)
    : twins({settings.scale * settings.supersample},
            settings.memory_limit > 0 ? settings.memory_limit : free_texture_memory()) {}

Framebuffer Take::framebuffer(GLenum binding, GLbitfield buffers) {
    const auto [entry, is_new] = window_sizes.try_emplace(current_context->surface);
    if (is_new) entry->second = surface_size();
    return describe_framebuffer(binding, buffers, entry->second);
}

Channel* channel() {
    static Channel* const shared = open_channel();
    return shared;
}

bool is_window_wanted() {
    const std::uintptr_t wanted = channel()->wanted_window;
    return wanted == 0 || wanted == native_window();
}

bool is_taking() {
    return taking.load(std::memory_order_relaxed) && current_context != nullptr &&
           current_context->open_list == 0;
}

bool is_captured() {
    Context* context = current_context;
    if (context == nullptr || context->open_list != 0) return false;
    if (!frame_has_begun.load(std::memory_order_relaxed)) begin_frame();
    const bool captured = taking.load(std::memory_order_relaxed);
    context->has_drawn = true;
    context->missed_drawing = context->missed_drawing || !captured;
    return captured;
}

void with_take(const std::function<void(Take&)>& work) {
    if (!is_taking()) return;
    const std::lock_guard lock(shared_state());
    ++channel()->work;
    if (!work_on_take(work)) drop_take();
    ++channel()->work;
}

void end_frame() {
    with_group([](Group&) {
        clear_litter();
        channel()->windows.add(native_window());
        channel()->painters.add(getpid());
    });
    finish_recording();
    with_take(finish_frame);
    ++channel()->frames;
    current_context->has_drawn = false;
    current_context->missed_drawing = false;
    frame_has_begun = false;
}

void before_swap(std::uintptr_t surface) {
    Context* context = current_context;
    if (context == nullptr || context->surface != surface) return;
    // The first swap may follow a flush that has ended the frame already.
    const bool has_ended = !context->swaps && !context->has_drawn && channel()->frames > 0;
    context->swaps = true;
    if (!has_ended) end_frame();
}

void before_flush() {
    const Context* context = current_context;
    if (context != nullptr && !context->swaps && context->has_drawn && context->surface != 0 &&
        draws_to_front())
        end_frame();
}

bool blit_shows_frame() {
    return current_context != nullptr && draws_to_front() && gl().integer(GL_READ_FRAMEBUFFER_BINDING) == 0 &&
           !is_front(gl().integer(GL_READ_BUFFER));
}

}  // namespace capture
