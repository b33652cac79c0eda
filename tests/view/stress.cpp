// Opens, resizes and closes views over and over, in every pacing and with the parent going at any moment.
// It is for the sanitizers, and fails by itself if a callback is missed or a file descriptor is left open.

#include "desktop.hpp"

#include <mural/texture.hpp>

#ifdef _WIN32
#include <windows_gl.hpp>
#endif
#include <GL/gl.h>

#include <atomic>
#include <iostream>
#include <random>
#include <thread>

namespace {

using mural::test::eventually;

std::ptrdiff_t open_descriptors() {
#ifdef _WIN32
    // Wine counts no handles, so windows stand in for them.
    std::ptrdiff_t windows = 0;
    for (HWND window = GetTopWindow(nullptr); window != nullptr; window = GetWindow(window, GW_HWNDNEXT)) {
        windows += GetWindowThreadProcessId(window, nullptr) == GetCurrentThreadId() ? 1 : 0;
    }
    return windows;
#else
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
#endif
}

void require(bool condition, const std::string& what) {
    if (!condition) throw std::runtime_error(what);
}

void play_round(mural::test::Desktop& desktop, int round, std::mt19937& random) {
    const auto side = [&] { return 16 + static_cast<int>(random() % 200); };
    const mural::WindowHandle parent = desktop.open({0, 0, side(), side()});
    const auto pacing = static_cast<mural::Pacing>(round % 3);
    const bool parent_goes_first = round % 2 == 0;
    std::atomic<int> drawn_width = 0;
    std::atomic<int> lost = 0;
    std::atomic<int> closings = 0;
    {
        std::optional<mural::Texture> texture;
        mural::View view(
            {.parent = parent,
             .pacing = pacing,
             .frame_rate = 10'000,
             .on_ready =
                 [&](mural::View& self) { texture.emplace(self.context(), mural::TextureOptions{{8, 8}}); },
             .on_frame =
                 [&](mural::View&, const mural::ViewFrame& frame) {
                     glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
                     drawn_width = frame.design.width;
                 },
             .on_lost = [&](mural::View&) { ++lost; },
             .on_closing =
                 [&](mural::View&) {
                     texture.reset();
                     ++closings;
                 }});
        const auto go_on = [&] {
            return pacing == mural::Pacing::host ? view.frame() : !view.should_close();
        };

        const mural::Size size{side(), side()};
        desktop.resize(parent, size);
        view.post([] {});
        require(eventually([&] { return go_on() && drawn_width == size.width; }),
                "a view did not follow its parent");
        desktop.resize(parent, {side(), side()});
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 2000));
        if (parent_goes_first) {
            desktop.destroy(parent);
            require(eventually([&] { return !go_on(); }), "a view outlived its parent");
        }
        view.end();
    }
    require(closings == 1 && lost == (parent_goes_first ? 1 : 0), "a callback was missed");
    if (!parent_goes_first) desktop.destroy(parent);
}

}  // namespace

int main() try {
    constexpr int rounds = 500;
    mural::test::Desktop desktop;
    std::mt19937 random(1);
    play_round(desktop, 0, random);
    const std::ptrdiff_t descriptors = open_descriptors();
    for (int round = 1; round < rounds; ++round) play_round(desktop, round, random);
    require(open_descriptors() <= descriptors, "file descriptors were left open");
    std::cout << rounds << " rounds\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
