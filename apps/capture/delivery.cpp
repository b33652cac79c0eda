#include "delivery.hpp"

#include "probe.hpp"
#include "take.hpp"
#include "weave.hpp"

#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <stdexcept>

namespace capture {
namespace {

using enum Message::Kind;

bool take_job() {
    return channel()->hand_over(Channel::wanted, getpid()) || channel()->shot == getpid();
}

/// Waits for room in the ring, and lets `fill` write the message's data.
void send(Message::Kind kind, Size size, const std::function<void(std::span<std::uint8_t>)>& fill = {}) {
    Channel& shared = *channel();
    while (shared.sent - shared.received >= shared.messages.size()) {
        if (kill(shared.settings.command, 0) != 0 && errno == ESRCH)
            throw std::runtime_error("mural has ended");
        shared.for_program.wait();
    }
    Message& message = shared.messages.at(shared.sent % shared.messages.size());
    message.kind = kind;
    message.width = size.width;
    message.height = size.height;
    if (fill) fill(message.data);
    ++shared.sent;
    shared.for_command.ring();
}

void send_text(Message::Kind kind, const char* words) {
    send(kind, {}, [&](std::span<std::uint8_t> data) {
        std::snprintf(reinterpret_cast<char*>(data.data()), data.size(), "%s", words);
    });
}

void send_picture(Message::Kind kind, const TwinReader& twins) {
    const Size size = twins.size * twins.grid.side;
    const std::size_t row_bytes = std::size_t{3} * size.width;
    const int band = static_cast<int>(sizeof(Message::data) / row_bytes);
    if (band == 0) throw std::runtime_error("a picture of " + text(size) + " is too wide");

    Scope scope;
    Weaver weaver(scope, twins, GL_UNSIGNED_BYTE);
    send(kind, size);
    for (int top = size.height; top > 0; top -= band) {
        const int count = std::min(band, top);
        send(rows, {size.width, count}, [&](std::span<std::uint8_t> data) {
            for (int i = 0; i < count; ++i) weaver.weave_rgb(top - 1 - i, &data[i * row_bytes]);
        });
    }
}

std::string megabytes(std::int64_t bytes) {
    return std::to_string(std::llround(static_cast<double>(bytes) / 1e6)) + " MB";
}

std::string why_too_large(const Twins& twins) {
    const Channel::Settings& settings = channel()->settings;
    const std::int64_t side = std::int64_t{settings.scale} * settings.supersample;
    const std::int64_t most_twins = twins.budget() / twins.peak_per_twin();
    const int largest = static_cast<int>(std::sqrt(most_twins)) / settings.supersample;
    return "at scale " + std::to_string(settings.scale) + " this frame needs " +
           megabytes(twins.peak_per_twin() * side * side) + " of memory, and there are " +
           megabytes(twins.budget()) + ": " +
           (largest > 0 ? "the largest scale that fits is " + std::to_string(largest) : "no scale fits");
}

}  // namespace

void deliver(const Attachment& window, const TwinReader& twins, const std::set<std::string>& notes) {
    if (!take_job()) return;
    Image shown;
    shown.shape = window;
    shown.twins.push_back(create_texture(shown.shape));
    if (!copy_original(shown.shape, 0, shown.twins))
        throw std::runtime_error("the driver cannot read the window");
    if (channel()->settings.preview) {
        Scope scope;
        send_picture(preview, TwinReader::of(scope, shown, {}));
    }
    send_picture(picture, twins);

    for (const std::string& part : notes) send_text(note, ("at window resolution: " + part).c_str());
    // The last guard, against any way of drawing that no hook sees.
    if (const int percent = percent_unlike(twins, shown); percent > 0)
        send_text(
            note,
            ("about " + std::to_string(percent) + "% of the shot does not look like the window").c_str());
    send(end, {});
}

void deliver(Twins& twins, const Image& window) {
    if (!twins.fit()) throw std::runtime_error(why_too_large(twins));
    twins.keep_only(window.shape.id);
    Scope scope;
    deliver(window.shape, TwinReader::of(scope, window, twins.grid()), window.lineage.notes);
}

void refuse(const char* reason) noexcept try {
    if (take_job()) send_text(refusal, reason);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nobody is left to tell.
}

}  // namespace capture
