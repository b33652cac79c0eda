#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace cli {

/// The program's windows on an X server, through a connection of the command's own. With no server, as under
/// Wayland, it does nothing.
class Desktop {
public:
    /// `key` is as in `ctrl+shift+F12`, or `none`. Throws `UsageError` for a name that X does not know.
    explicit Desktop(const std::string& key);
    ~Desktop();
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;

    /// Takes the key for the top-level window around the one that the program draws in.
    void watch(std::uintptr_t window);
    /// The top-level window in which the key was pressed and let go since the last call, or 0.
    std::uintptr_t key_window();
    /// The largest window on the screen that is watched, or 0. With a `top_level` other than 0, within that
    /// one. The calls below are about it.
    std::uintptr_t choose(std::uintptr_t top_level = 0);

    /// Tells the program that the window must be drawn again.
    void expose();
    /// Makes the top-level window larger, until `relax()`.
    void stretch(int pixels);
    void relax();

private:
    class Connection;
    std::unique_ptr<Connection> x_;
};

}  // namespace cli
