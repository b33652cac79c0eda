// Image files on Windows, read back with Windows' own decoders.

#include "support/files.hpp"
#include "core/windows.hpp"
#include "core/workers.hpp"
#include "image/file.hpp"
#include "image/samples.hpp"
#include "support/pictures.hpp"

namespace mural::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class Files : public testing::Test {
protected:
    TempFolder folder;
    Image picture = patchwork({301, 67}, rgb8);
};

TEST_F(Files, EveryKindOfPngReadsBackFromSeveralPiecesAndThreads) {
    for (const PixelFormat format :
         {gray8, rgb8, rgba8, with(gray8, Sample::u16), with(rgba8, Sample::u16)}) {
        const Image image = patchwork({6000 / format.pixel_bytes() | 1, 211}, format);
        for (const Compression compression : {Compression::fast, Compression::small}) {
            write_in_bands(*open_image(folder / "a.png", image.size(), format,
                                       {.compression = compression, .threads = 3}),
                           image.view(), 200);
            EXPECT_TRUE(same_pixels(read_png(folder / "a.png").view(), image.view())) << format.pixel_bytes();
        }
    }
}

TEST_F(Files, NamesOutsideAsciiWorkInEveryFormatAndInMessages) {
    const fs::path place = folder / u8"Größe 壁画 🎨";
    fs::create_directory(place);
    for (const char8_t* name : {u8"плакат.png", u8"плакат.bmp"}) {
        write_in_bands(*open_image(place / name, picture.size(), rgb8), picture.view(), 20);
        EXPECT_TRUE(same_pixels(read_png(place / name).view(), picture.view()));
    }
    // The second time, it must know the first one's tiles for its own.
    for (int round = 0; round < 2; ++round) write_image(place / u8"плакат.dzi", picture.view());
    EXPECT_TRUE(same_pixels(read_png(place / u8"плакат_files/9/0_0.png").view(),
                            picture.view().part({0, 0, 256, 67})));
    EXPECT_THAT([&] { write_image(place / u8"нет" / "a.png", picture.view()); },
                fails_with(ErrorCode::io, "нет' does not exist"));
}

TEST_F(Files, APathInTheFormOfANetworkOneKeepsItsServer) {
    write_image(LR"(\\?\)" + (folder / "a.png").native(), picture.view());
    EXPECT_THAT(folder.list(), ElementsAre("a.png"));
}

TEST_F(Files, AFormatWhoseLibraryIsMissingIsRefusedByName) {
    const std::vector<std::pair<std::string, std::string>> missing{MURAL_MISSING_FORMATS};
    if (missing.empty()) GTEST_SKIP() << "this build has every format";
    for (const auto& file : missing) {
        EXPECT_THAT([&] { write_image(folder / file.first, picture.view()); },
                    fails_with(ErrorCode::unsupported,
                               "cannot write " + file.second + ", as its library was missing"));
    }
    EXPECT_THAT(folder.list(), testing::IsEmpty());
}

TEST_F(Files, OnlyAFinishedPictureReplacesThePreviousOne) {
    const fs::path path = folder.write("a.png", "old");
    open_image(path, picture.size(), rgb8)->write(picture.view());
    EXPECT_EQ(read_file(path), "old");
    EXPECT_THAT(folder.list(), ElementsAre("a.png"));
    write_image(path, picture.view());
    EXPECT_TRUE(same_pixels(read_png(path).view(), picture.view()));
    EXPECT_THAT(folder.list(), ElementsAre("a.png"));
}

TEST_F(Files, AFileThatAnotherProgramHoldsIsRefusedBeforeAnyWork) {
    const fs::path path = folder.write("a.png", "old");
    const win32::Handle viewer(
        CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr));
    EXPECT_THAT([&] { open_image(path, {9, 9}, rgb8); },
                fails_with(ErrorCode::io, "a.png': Sharing violation"));
}

TEST_F(Files, APipeAndTheNullDeviceAreStreams) {
    const std::wstring name = LR"(\\.\pipe\)" + folder.path().filename().native();
    const win32::Handle pipe(CreateNamedPipeW(name.c_str(), PIPE_ACCESS_INBOUND, 0, 1, 0, 64, 0, nullptr));
    write_image(name, row_of<char>(rgb8, {'r', '\n', 'b'}).view(), {.format = FileFormat::raw});
    std::string received(8, '\0');
    DWORD count = 0;
    ReadFile(pipe.get(), received.data(), 8, &count, nullptr);
    EXPECT_EQ(received.substr(0, count), "r\nb");
    EXPECT_THAT([&] { write_image("NUL", picture.view(), {.format = FileFormat::bmp}); },
                fails_with(ErrorCode::unsupported, "pipe"));
}

TEST_F(Files, WorkAtAnOffsetLeavesThePositionAlone) {
    File file = File::create(folder / "a", "a");
    file.write(bytes_of("abcd"));
    file.write_at(1, bytes_of("X"));
    Bytes read(8);
    read.resize(file.read_at(1, read));
    EXPECT_THAT(read, ElementsAre('X', 'c', 'd'));
    file.read_at(0, std::span(read).first(1));
    file.write(bytes_of("e"));
    file.close();
    EXPECT_EQ(read_file(folder / "a"), "aXcde");
}

TEST(Cores, OnlyThoseThatTheProcessMayUseAreCounted) {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    if (std::has_single_bit(all)) GTEST_SKIP() << "this machine has one core";
    ASSERT_TRUE(SetProcessAffinityMask(GetCurrentProcess(), std::bit_floor(allowed)));
    EXPECT_EQ(Workers(0).count(), 1);
    SetProcessAffinityMask(GetCurrentProcess(), allowed);
}

}  // namespace
}  // namespace mural::test
