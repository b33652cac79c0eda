#include "image/samples.hpp"
#include "support/files.hpp"
#include "support/pictures.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <map>

namespace mural::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

/// Writes past this many bytes fail, as on a full disk.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &previous_);
        const rlimit limit{bytes, previous_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &previous_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit previous_{};
};

/// Permissions do not bind root, so root acts as nobody for a while.
class OrdinaryUser {
public:
    OrdinaryUser() : is_ordinary(user_ != 0 || seteuid(65534) == 0) {}
    ~OrdinaryUser() { EXPECT_EQ(seteuid(user_), 0); }

private:
    uid_t user_ = geteuid();

public:
    const bool is_ordinary;
};

struct Output {
    const char* label;
    const char* name;
    FileOptions options{};
};

std::ostream& operator<<(std::ostream& out, const Output& output) {
    return out << output.label;
}

/// Each test begins with an earlier picture in place.
class AnyOutput : public testing::TestWithParam<Output> {
protected:
    AnyOutput() {
        write_image(path, patchwork({20, 10}, format).view(), GetParam().options);
        before = contents();
    }

    [[nodiscard]] std::unique_ptr<ImageSink> open() const {
        return open_image(path, picture.size(), format, GetParam().options);
    }

    [[nodiscard]] std::map<std::string, std::size_t> contents() const {
        std::map<std::string, std::size_t> hashes;
        for (const std::string& name : folder.list()) {
            hashes[name] =
                fs::is_directory(folder / name) ? 0 : std::hash<std::string>()(read_file(folder / name));
        }
        return hashes;
    }

    TempFolder folder;
    fs::path path = folder / GetParam().name;
    PixelFormat format = with(rgb8, usual_sample(file_format(path)));
    Image picture = noise({301, 299}, format);
    std::map<std::string, std::size_t> before;
};

TEST_P(AnyOutput, ASinkThatIsNotFinishedLeavesThePreviousPictureAndNothingElse) {
    for (const int rows : {0, 280, 299}) {
        open()->write(picture.view().rows(0, rows));
        EXPECT_EQ(contents(), before) << rows;
    }
}

TEST_P(AnyOutput, AnExceptionWhileDrawingLeavesThePreviousPictureAndNothingElse) {
    const auto draw = [&] {
        const TilePlan plan({.size = picture.size(), .tile = {301, 20}});
        const auto sink = open();
        Assembler assembler(plan, *sink, format);
        for (int i = 0; i < 14; ++i) assembler.add(plan.tile(i), picture.view().part(plan.tile(i).rect));
        throw std::domain_error("the scene broke");
    };
    EXPECT_THROW(draw(), std::domain_error);
    EXPECT_EQ(contents(), before);
}

TEST_P(AnyOutput, ADiskThatFillsAtAnyPointLeavesThePreviousPictureAndNothingElse) {
    const TempFolder elsewhere;
    write_image(elsewhere / GetParam().name, picture.view(), GetParam().options);
    rlim_t needed = 0;
    for (const std::string& name : elsewhere.list()) {
        if (!fs::is_directory(elsewhere / name))
            needed = std::max<rlim_t>(needed, fs::file_size(elsewhere / name));
    }
    for (const rlim_t room : {rlim_t{0}, rlim_t{20}, needed / 2, needed - 100, needed - 1}) {
        const auto write = [&] {
            const FileSizeLimit limit(room);
            write_in_bands(*open(), picture.view(), 100);
        };
        EXPECT_THAT(write, fails_with(ErrorCode::io, "File too large")) << room;
        EXPECT_EQ(contents(), before) << room;
    }
}

TEST_P(AnyOutput, FinishingReplacesThePreviousPictureAndLeavesNothingElse) {
    write_in_bands(*open(), picture.view(), 100);
    const auto replaced = contents();
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder.path()), {}))
        fs::remove_all(entry);
    write_in_bands(*open(), picture.view(), 100);
    EXPECT_EQ(replaced, contents());
}

TEST_P(AnyOutput, AnUnwritablePlaceIsRefusedBeforeAnyWork) {
    const auto opening = [&](const fs::path& other) {
        return [=, this] { open_image(other, {9, 9}, format, GetParam().options); };
    };
    const std::string name = GetParam().name;
    EXPECT_THAT(opening(folder / "missing" / name), fails_with(ErrorCode::io, "does not exist"));
    EXPECT_THAT(opening(path / name), fails_with(ErrorCode::io, name));
    EXPECT_THAT(opening(folder / (std::string(300, 'x') + name)), fails_with(ErrorCode::io, "too long"));
    fs::create_directory(folder / ("folder" + name));
    EXPECT_THAT(opening(folder / ("folder" + name)), fails_with(ErrorCode::io, "is a folder"));

    fs::permissions(folder / ("folder" + name), fs::perms(0555));
    fs::permissions(folder.path(), fs::perms::all);
    fs::permissions(path, fs::perms(0444));
    const OrdinaryUser user;
    if (!user.is_ordinary) GTEST_SKIP() << "root cannot act as another user here";
    EXPECT_THAT(opening(folder / ("folder" + name) / name), fails_with(ErrorCode::io, "Permission denied"));
    EXPECT_THAT(opening(path), fails_with(ErrorCode::io, "Permission denied"));
}

INSTANTIATE_TEST_SUITE_P(NothingLost, AnyOutput,
                         testing::Values(Output{"Png", "a.png"}, Output{"Tiff", "a.tif"},
                                         Output{"Pyramid", "a.tif", {.pyramid = true}},
                                         Output{"Jpeg", "a.jpg"}, Output{"Exr", "a.exr"},
                                         Output{"Bmp", "a.bmp"}, Output{"Raw", "a.raw"},
                                         Output{"DeepZoom", "a.dzi"}),
                         testing::PrintToStringParamName());

TEST(NothingLost, WhatAFormatCannotHoldIsRefusedBeforeAnyWorkWithOneThatCan) {
    const TempFolder folder;
    const auto opening = [&](const char* name, Size size, PixelFormat format, FileOptions options = {}) {
        return [=, &folder] { open_image(folder / name, size, format, options); };
    };
    EXPECT_THAT(opening("a.jpg", {9, 65501}, rgb8), fails_with(ErrorCode::too_large, ".png"));
    EXPECT_THAT(opening("a.bmp", {32768, 32768}, rgba8), fails_with(ErrorCode::too_large, ".png"));
    EXPECT_THAT(opening("a.exr", {max_image_side, 1}, with(rgba8, Sample::f32)),
                fails_with(ErrorCode::too_large, ".tif"));
    EXPECT_THAT(opening("a.png", {600'000, 600'000}, rgb8), fails_with(ErrorCode::too_large));
    EXPECT_THAT(opening("a.jpg", {9, 9}, rgba8), fails_with(ErrorCode::unsupported, ".png"));
    EXPECT_THAT(opening("a.dzi", {9, 9}, rgba8, {.quality = 80}), fails_with(ErrorCode::unsupported, "PNG"));
    EXPECT_THAT(opening("a.png", {9, 9}, with(gray8, Sample::f32)),
                fails_with(ErrorCode::unsupported, ".tif, .exr"));
    EXPECT_THAT(opening("a.tif", {9, 9}, labels, {.pyramid = true}),
                fails_with(ErrorCode::unsupported, "labels"));
    EXPECT_THAT([] { open_image("-", {9, 9}, rgb8, {.format = FileFormat::tiff}); },
                fails_with(ErrorCode::unsupported, ".png"));
    EXPECT_NO_THROW(opening("a.jpg", {65500, 65500}, rgb8)());
    EXPECT_NO_THROW(opening("a.bmp", {32768, 32768}, rgb8)());
    EXPECT_THAT(folder.list(), IsEmpty());
}

TEST(NothingLost, AnOptionThatWouldBeIgnoredOrIsOutOfRangeIsRefused) {
    const TempFolder folder;
    const auto opening = [&](const char* name, FileOptions options) {
        return [=, &folder] { open_image(folder / name, {9, 9}, rgb8, options); };
    };
    EXPECT_THAT(opening("a.png", {.quality = 80}), fails_with(ErrorCode::invalid_argument, "lossless"));
    EXPECT_THAT(opening("a.jpg", {.quality = 101}), fails_with(ErrorCode::invalid_argument, "101"));
    EXPECT_THAT(opening("a.png", {.pyramid = true}), fails_with(ErrorCode::invalid_argument, ".tif"));
    EXPECT_THAT(opening("a.png", {.dpi = -3}), fails_with(ErrorCode::invalid_argument, "dpi"));
    EXPECT_THAT(opening("a.png", {.threads = INT32_MAX}), fails_with(ErrorCode::invalid_argument, "threads"));
}

TEST(NothingLost, ALinkIsFollowedAndPermissionsAreKept) {
    const TempFolder folder;
    fs::permissions(folder.write("real.png", "old"), fs::perms(0600));
    fs::create_symlink("real.png", folder / "link.png");
    write_image(folder / "link.png", noise({3, 2}, rgb8).view());
    EXPECT_TRUE(fs::is_symlink(folder / "link.png"));
    EXPECT_EQ(read_png(folder / "real.png").size(), (Size{3, 2}));
    EXPECT_EQ(fs::status(folder / "real.png").permissions(), fs::perms(0600));
}

TEST(NothingLost, APipeIsWrittenToAndNotReplaced) {
    const TempFolder folder;
    const fs::path pipe = folder / "pipe.raw";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    auto received = std::async(std::launch::async, read_file, pipe);
    write_image(pipe, row_of<char>(rgb8, {'r', 'g', 'b'}).view());
    EXPECT_EQ(received.get(), "rgb");
    EXPECT_TRUE(fs::is_fifo(pipe));
    EXPECT_THAT(folder.list(), ElementsAre("pipe.raw"));
}

}  // namespace
}  // namespace mural::test
