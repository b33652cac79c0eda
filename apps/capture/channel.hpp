#pragma once

#include <mural/geometry.hpp>

#include <semaphore.h>
#include <sys/types.h>

#include <atomic>
#include <ctime>

namespace capture {

/// The environment variable that names the channel. The path lies in the command's own folder in /proc,
/// which no other user can open.
inline constexpr const char* channel_variable = "MURAL_CAPTURE_CHANNEL";

/// Wakes another process. It may ring for nothing, so whoever waits looks at the facts again.
class Bell {
public:
    Bell() { sem_init(&semaphore_, 1, 0); }

    void ring() { sem_post(&semaphore_); }

    /// Returns after 20 ms at the latest.
    void wait() {
        constexpr long second = 1'000'000'000;
        timespec until{};
        clock_gettime(CLOCK_MONOTONIC, &until);
        const long nanoseconds = until.tv_nsec + second / 50;
        until = {until.tv_sec + nanoseconds / second, nanoseconds % second};
        sem_clockwait(&semaphore_, CLOCK_MONOTONIC, &until);
    }

private:
    sem_t semaphore_{};
};

/// The latest few values that have been added, in no order, and zeros.
template <typename Value>
class Latest {
public:
    void add(Value value) {
        if (std::find(begin(), end(), value) == end()) values_.at(count_++ % values_.size()) = value;
    }

    [[nodiscard]] auto begin() const { return values_.begin(); }
    [[nodiscard]] auto end() const { return values_.end(); }

private:
    std::array<std::atomic<Value>, 32> values_{};
    std::atomic<std::size_t> count_ = 0;
};

/// A shot is `preview` and its `rows` if one is wanted, `picture` and its `rows`, any notes, and `end`.
/// A `refusal` takes the place of whatever is still to come.
struct Message {
    enum class Kind { preview, picture, rows, note, end, refusal };

    Kind kind;
    /// Of the picture that starts, or of these rows.
    int width;
    int height;
    /// Rows of 8-bit RGB from the top, or text that ends in a null.
    std::array<std::uint8_t, std::size_t{16} << 20> data;
};

/// The memory that the command shares with each process that loads the library.
struct Channel {
    /// What the command sets before the program starts.
    struct Settings {
        pid_t command = 0;
        int scale = 1;
        int supersample = 1;
        bool preview = false;
        /// Bytes for twins. With 0, what is free.
        std::int64_t memory_limit = 0;
    };

    /// Values of `shot`. Any other is the process that has taken the job, and alone may send messages.
    static constexpr pid_t idle = 0;
    static constexpr pid_t wanted = -1;

    explicit Channel(const Settings& chosen) : settings(chosen) {}

    /// False if a shot is wanted or under way already.
    bool ask() { return hand_over(idle, wanted); }
    /// Asks, once, when the next frame is `trigger_frame`.
    void ask_if_due() {
        const std::int64_t due = trigger_frame;
        if (due != 0 && frames + 1 >= due && (ask() || shot == wanted)) trigger_frame = 0;
    }
    bool hand_over(pid_t from, pid_t to) { return shot.compare_exchange_strong(from, to); }

    Settings settings;
    std::atomic<pid_t> shot = idle;
    /// The frame that asks for a shot by itself, counted from 1. 0 once it has done so.
    std::atomic<std::int64_t> trigger_frame = 0;

    /// The window to take. With 0, the first that finishes a frame.
    std::atomic<std::uintptr_t> wanted_window = 0;

    // What the program is doing.
    std::atomic<bool> loaded = false;
    std::atomic<std::int64_t> frames = 0;
    std::atomic<std::int64_t> cached_frames = 0;
    /// The processes that have shown frames, and the window system's numbers for their windows.
    Latest<pid_t> painters;
    Latest<std::uintptr_t> windows;
    /// Rises before and after each piece of work on twins, so it is odd during one.
    std::atomic<std::int64_t> work = 0;

    std::atomic<std::uint64_t> sent = 0;
    std::atomic<std::uint64_t> received = 0;
    Bell for_command;
    Bell for_program;
    /// A ring. Pages that are never written take no memory.
    std::array<Message, 3> messages;
};

}  // namespace capture
