// Runs the examples that are for Windows, and others in ways that are particular to it.

#include "support/pictures.hpp"
#include "support/process.hpp"
#include "view/desktop.hpp"

#include "core/windows.hpp"

#include <gmock/gmock.h>

namespace mural::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// A renamed file shows a moment before its writer lets go of it.
bool is_free(const fs::path& path) {
    HANDLE file = CreateFileW(path.c_str(), GENERIC_READ, 0, nullptr, OPEN_EXISTING, 0, nullptr);
    return file != INVALID_HANDLE_VALUE && CloseHandle(file);
}

class Programs : public testing::Test {
protected:
    static std::string program(const std::string& name) { return built("example_" + name + ".exe"); }

    TempFolder folder;
    fs::path file = folder / u8"壁画.png";
    std::string file_name = reinterpret_cast<const char*>(file.u8string().c_str());
};

TEST_F(Programs, Direct3dTilesMakeTheSamePictureAsOneTarget) {
    output_of({program("direct3d9"), file_name, "641x479", "641x479"});
    const Image whole = read_png(file);
    output_of({program("direct3d9"), file_name, "641x479", "131x97"});
    const Image tiled = read_png(file);
    EXPECT_LE(share_differing(whole.view(), tiled.view(), 2), 0.0005);

    EXPECT_EQ(pixel_at(tiled.view(), 0, 0), (Rgba{20, 30, 60, 255}));
    // The ring is green where it faces up, and blue where it faces the camera.
    const Rgba top = pixel_at(tiled.view(), 320, 300);
    const Rgba front = pixel_at(tiled.view(), 320, 440);
    EXPECT_GT(top[1], std::max(top[0], top[2]) + 60);
    EXPECT_GT(front[2], std::max(front[0], front[1]) + 60);
}

TEST_F(Programs, TheWin32WindowsButtonsWheelAndSizeDriveItsView) {
    output_of({program("record_frames"), (folder / "turn").string(), "400x300"});
    const Process process({program("win32_view"), file_name, "200x150"});
    Desktop desktop;
    WindowHandle window = 0;
    ASSERT_TRUE(eventually([&] { return (window = desktop.find("mural in Win32")) != 0; }));

    const auto click_at = [&](int x, int y) {
        desktop.point_at(window, x, y);
        desktop.click();
    };
    // A window that has just come up may miss a click, and a save may overtake the events before it. So it is
    // repeated until it shows them.
    const auto saves_frame = [&](const char* name) {
        const Image expected = read_png(folder / "turn" / name);
        return eventually([&] {
            click_at(50, 60);
            const ULONGLONG given_up = GetTickCount64() + 3000;
            eventually([&] { return is_free(file) || GetTickCount64() > given_up; });
            if (!is_free(file)) return false;
            const Image saved = read_png(file);
            fs::remove(file);
            // Only the saved picture has smooth edges.
            return saved.size() == expected.size() &&
                   share_differing(saved.view(), expected.view(), 40) < 0.1;
        });
    };
    EXPECT_TRUE(saves_frame("frame1.png"));
    click_at(50, 20);
    EXPECT_TRUE(saves_frame("frame2.png"));
    click_at(200, 75);
    for (int notch = 0; notch < 3; ++notch) desktop.click(4);
    EXPECT_TRUE(saves_frame("frame3.png"));

    RECT frame{};
    GetWindowRect(win32::as<HWND>(window), &frame);
    desktop.resize(window, {frame.right - frame.left + 200, frame.bottom - frame.top + 150});
    output_of({program("record_frames"), (folder / "turn").string(), "800x600"});
    EXPECT_TRUE(saves_frame("frame3.png"));

    desktop.ask_to_close(window);
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
}

TEST_F(Programs, StandardOutputGetsTheFilesOwnBytes) {
    output_of({program("without_gl"), file_name, "64x48"});
    EXPECT_EQ(output_of({program("without_gl"), "-", "64x48"}), read_file(file));
}

TEST_F(Programs, OneThatIsKilledLeavesNoFileBehind) {
    const Process process({program("without_gl"), file_name, "60000x60000"});
    EXPECT_TRUE(eventually([&] {
        return !fs::is_empty(folder.path()) && fs::file_size(*fs::directory_iterator(folder.path())) > 0;
    }));
    TerminateProcess(win32::as<HANDLE>(process.id()), 9);
    EXPECT_EQ(process.wait().status, 9);
    EXPECT_TRUE(eventually([&] { return fs::is_empty(folder.path()); }));
}

TEST_F(Programs, ADllBesideTheProgramIsTakenAndOpenGl11IsNamedWithItsCure) {
    const fs::path copy = folder / "program.exe";
    fs::copy_file(program("streamed_texture"), copy);
    EXPECT_EQ(run({copy.string(), file_name, "40x10"}).status, 0);

    fs::copy_file(OLD_OPENGL32, folder / "opengl32.dll");
    const Outcome outcome = run({copy.string(), file_name, "40x10"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("only OpenGL 1.1 (GDI Generic)"));
    EXPECT_THAT(outcome.err, HasSubstr("Mesa's opengl32.dll beside the program"));
}

}  // namespace
}  // namespace mural::test
