#include "image/samples.hpp"
#include "support/pictures.hpp"
#include "support/process.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfStandardAttributes.h>
#include <png.h>
#include <tiffio.h>

#include <cmath>

namespace mural::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Byte = std::uint8_t;
using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

constexpr PixelFormat depth = with(gray8, Sample::f32, ColorSpace::data);

constexpr PixelFormat linear(PixelFormat format, Sample sample) {
    return with(format, sample, ColorSpace::linear);
}

Tiff open_tiff(const fs::path& path) {
    Tiff tiff(TIFFOpen(path.c_str(), "r"), TIFFClose);
    if (!tiff) throw std::runtime_error("libtiff cannot open " + path.string());
    return tiff;
}

// These three readers take the layout as given, and the pixels differ if the file has another.

Image read_strips(const fs::path& path, Size size, PixelFormat format) {
    const Tiff tiff = open_tiff(path);
    Image image(size, format);
    if (TIFFScanlineSize64(tiff.get()) != format.row_bytes(size.width))
        throw std::runtime_error("wrong rows");
    for (int y = 0; y < size.height; ++y) EXPECT_EQ(TIFFReadScanline(tiff.get(), image.view().row(y), y), 1);
    return image;
}

Image read_exr(const fs::path& path, Size size, PixelFormat format) {
    Imf::InputFile file(path.c_str());
    Image image(size, format);
    Imf::PixelType type = format.sample == Sample::f16 ? Imf::HALF : Imf::FLOAT;
    if (format.sample == Sample::u32) type = Imf::UINT;
    Imf::FrameBuffer frame;
    const std::string names = format.channel_count() == 1 ? "Y" : "RGBA";
    for (int c = 0; c < format.channel_count(); ++c) {
        EXPECT_EQ(file.header().channels()[names.substr(c, 1)].type, type);
        frame.insert(names.substr(c, 1),
                     Imf::Slice(type, reinterpret_cast<char*>(image.view().data) + c * format.sample_bytes(),
                                format.pixel_bytes(), image.view().stride));
    }
    file.setFrameBuffer(frame);
    file.readPixels(0, size.height - 1);
    return image;
}

Image read_raw(const fs::path& path, Size size, PixelFormat format) {
    const std::string bytes = read_file(path);
    if (bytes.size() != format.row_bytes(size.width) * size.height) throw std::runtime_error("wrong length");
    return {ImageView::packed(reinterpret_cast<const Byte*>(bytes.data()), size, format), format};
}

class Formats : public testing::Test {
protected:
    fs::path write(const char* name, const Image& image, const FileOptions& options = {},
                   int band = INT32_MAX) {
        write_in_bands(*open_image(folder / name, image.size(), image.format(), options), image.view(), band);
        return folder / name;
    }

    /// Odd sizes from one pixel to several pieces, in thin and thick bands, on few and many threads.
    void expect_lossless(const char* name, const std::vector<PixelFormat>& formats,
                         Image (*read)(const fs::path&, Size, PixelFormat)) {
        struct Case {
            Size size;
            int band;
            int threads;
        };
        for (const PixelFormat format : formats) {
            const int long_rows = 6000 / format.pixel_bytes() | 1;
            for (const auto [size, band, threads] :
                 {Case{{1, 1}, 1, 1}, {{3, 50}, 1, 2}, {{101, 67}, 19, 1}, {{long_rows, 211}, 200, 5}}) {
                const Image image = patchwork(size, format);
                for (const Compression compression : {Compression::fast, Compression::small}) {
                    const fs::path file =
                        write(name, image, {.compression = compression, .threads = threads}, band);
                    EXPECT_TRUE(same_pixels(read(file, size, format).view(), image.view()))
                        << size << ", " << format.channel_count() << " channels of " << format.sample_bytes()
                        << " bytes, " << (compression == Compression::fast ? "fast" : "small");
                }
            }
        }
    }

    TempFolder folder;
};

TEST_F(Formats, LibpngReadsEveryKindOfPngBack) {
    expect_lossless(
        "a.png",
        {gray8, rgb8, rgba8, with(gray8, Sample::u16), with(rgb8, Sample::u16), with(rgba8, Sample::u16)},
        [](const fs::path& path, Size, PixelFormat) { return read_png(path); });
}

TEST_F(Formats, LibtiffReadsEveryKindOfTiffBack) {
    expect_lossless("a.tif",
                    {gray8, rgb8, rgba8, with(rgb8, Sample::u16), with(rgba8, Sample::u16),
                     linear(rgb8, Sample::f32), linear(rgba8, Sample::f32), depth, labels},
                    read_strips);
}

TEST_F(Formats, OpenExrReadsEveryKindOfExrBack) {
    expect_lossless("a.exr",
                    {linear(rgb8, Sample::f16), linear(premultiplied8, Sample::f16),
                     linear(gray8, Sample::f16), linear(premultiplied8, Sample::f32), depth, labels},
                    read_exr);
}

TEST_F(Formats, RawPixelsArePackedRowsAndNothingElse) {
    expect_lossless("a.raw", {rgb8, with(rgba8, Sample::u16), linear(rgb8, Sample::f16), depth, labels},
                    read_raw);
}

TEST_F(Formats, LibvipsReadsPngTiffAndPaddedBmpBack) {
    for (const char* name : {"a.png", "a.tiff", "a.bmp"}) {
        for (const Image& image : {patchwork({1001, 403}, rgb8), noise({6, 5}, rgb8), noise({7, 5}, rgb8),
                                   patchwork({101, 43}, rgba8)}) {
            EXPECT_TRUE(same_pixels(read_with_vips(write(name, image, {}, 400)).view(), image.view()))
                << name << ' ' << image.size();
        }
    }
}

TEST_F(Formats, PiecesOfPureNoiseOrOfOneValueJoinIntoOneStream) {
    const Size size{1021, 2100};
    const Image black = painted(size, rgba8, [](int, int) { return std::array{0, 0, 0, 0}; });
    for (const Image& image : {noise(size, rgba8), Image(black.view(), rgba8)}) {
        for (const Compression compression : {Compression::fast, Compression::small}) {
            const fs::path png = write("a.png", image, {.compression = compression});
            EXPECT_TRUE(same_pixels(read_png(png).view(), image.view()));
            const fs::path tiff = write("a.tif", image, {.compression = compression});
            EXPECT_TRUE(same_pixels(read_strips(tiff, size, rgba8).view(), image.view()));
        }
    }
}

TEST_F(Formats, TheFileDoesNotDependOnThreadsOrOnHowRowsLieInMemory) {
    const Image image = patchwork({1001, 403}, rgb8);
    const Image upside_down(image.view().flipped(), {Channels::bgra});
    for (const char* name : {"a.png", "a.tif", "a.jpg", "a.bmp", "a.raw"}) {
        const std::string expected = read_file(write(name, image, {.threads = 1}));
        write_image(folder / name, upside_down.view().flipped(), {.threads = 4});
        EXPECT_TRUE(read_file(folder / name) == expected) << name;
    }
}

TEST_F(Formats, SmallIsSmallerThanFast) {
    const Image image = patchwork({601, 403}, rgb8);
    for (const char* name : {"a.png", "a.tif"}) {
        const std::uintmax_t fast = fs::file_size(write(name, image));
        EXPECT_LT(fs::file_size(write(name, image, {.compression = Compression::small})), fast) << name;
    }
}

TEST_F(Formats, ASmallPngIsNoLargerThanLibpngMakesIt) {
    const auto plain = [](int, int) { return Rgba{40, 44, 52}; };
    const auto ball = [&](int x, int y) {
        const double height = std::sqrt(std::max(0.0, 1 - std::pow(std::hypot(x - 500, y - 500) / 450, 2)));
        const auto lit = [&](int color) { return static_cast<int>(color * (0.2 + 0.8 * height)); };
        return height > 0 ? Rgba{lit(220), lit(180), lit(120)} : plain(x, y);
    };
    for (const Image& image : {painted({2000, 1000}, rgb8, plain), painted({1000, 1000}, rgb8, ball)}) {
        png_image libpng{};
        libpng.version = PNG_IMAGE_VERSION;
        libpng.width = image.size().width;
        libpng.height = image.size().height;
        libpng.format = PNG_FORMAT_RGB;
        png_alloc_size_t bytes = 0;
        ASSERT_TRUE(png_image_write_get_memory_size(libpng, bytes, 0, image.view().data, 0, nullptr));
        const fs::path file = write("a.png", image, {.compression = Compression::small});
        EXPECT_LE(fs::file_size(file), bytes) << image.size();
        EXPECT_TRUE(same_pixels(read_png(file).view(), image.view()));
    }
}

TEST_F(Formats, GlassDoesNotMakeAnOpaquePictureSeeThrough) {
    for (const char* name : {"a.png", "a.tif", "a.bmp"}) {
        const fs::path file = write(name, row_of<Byte>({}, {10, 20, 30, 40}));
        EXPECT_THAT(samples_of<Byte>(read_with_vips(file).view()), ElementsAre(10, 20, 30)) << name;
    }
}

TEST_F(Formats, EachFormatGetsItsOwnKindOfAlpha) {
    for (const char* name : {"a.png", "a.tif", "a.bmp"}) {
        const fs::path file = write(name, row_of<Byte>(premultiplied8, {51, 20, 0, 51}));
        EXPECT_THAT(samples_of<Byte>(read_with_vips(file).view()), ElementsAre(255, 100, 0, 51)) << name;
    }
    EXPECT_THAT(output_of({"tiffinfo", folder / "a.tif"}), HasSubstr("unassoc-alpha"));

    const PixelFormat floats = with(rgba8, Sample::f32);
    const fs::path exr = write("a.exr", row_of<float>(floats, {1, 0.5, 0, 0.25}));
    EXPECT_THAT(samples_of<float>(read_exr(exr, {1, 1}, floats).view()),
                ElementsAre(0.25, testing::FloatNear(0.214F / 4, 1e-4F), 0, 0.25));
}

TEST_F(Formats, PngStatesItsColourSpaceAndDensity) {
    const auto report = [&](ColorSpace space, double dpi) {
        return output_of(
            {"pngcheck", "-v", write("a.png", noise({9, 9}, with(rgb8, Sample::u8, space)), {.dpi = dpi})});
    };
    EXPECT_THAT(report(ColorSpace::srgb, 300),
                AllOf(HasSubstr("sRGB"), HasSubstr("0.45455"), HasSubstr("(300 dpi)")));
    EXPECT_THAT(report(ColorSpace::linear, 0),
                AllOf(Not(HasSubstr("sRGB")), HasSubstr(": 1.0000"), Not(HasSubstr("pHYs"))));
    EXPECT_THAT(report(ColorSpace::data, 0), AllOf(Not(HasSubstr("gAMA")), Not(HasSubstr("cHRM"))));
}

TEST_F(Formats, TiffJpegBmpAndExrStateTheirDensity) {
    for (const char* name : {"a.tif", "a.jpg"}) {
        const fs::path file = write(name, noise({9, 9}, rgb8), {.dpi = 254});
        for (const char* field : {"xres", "yres"}) {
            EXPECT_NEAR(std::stod(output_of({"vipsheader", "-f", field, file})), 10, 1e-4) << name;
        }
    }
    const std::string ten_thousand_a_metre("\x10\x27\0\0", 4);
    EXPECT_EQ(read_file(write("a.bmp", noise({9, 9}, rgb8), {.dpi = 254})).substr(38, 8),
              ten_thousand_a_metre + ten_thousand_a_metre);
    const Imf::InputFile exr(write("a.exr", noise({9, 9}, linear(rgb8, Sample::f16)), {.dpi = 254}).c_str());
    EXPECT_EQ(Imf::xDensity(exr.header()), 254);
    EXPECT_EQ(Imf::chromaticities(exr.header()), Imf::Chromaticities());
}

TEST_F(Formats, AReaderThatManagesColourShowsTheColoursThatWereMeant) {
    const auto flat = [](PixelFormat format, Rgba color) {
        return painted({8, 8}, format, [=](int, int) { return color; });
    };
    const Image meant = flat(rgb8, {188, 124, 225});
    for (const char* name : {"a.tif", "a.jpg"}) {
        for (const Image& image :
             {flat(rgb8, {188, 124, 225}), flat(linear(rgb8, Sample::u8), {128, 51, 192})}) {
            const fs::path file = write(name, image);
            EXPECT_THAT(output_of({"vipsheader", "-a", file}), HasSubstr("icc-profile-data"));
            output_of({"vips", "icc_transform", file, folder / "shown.v", "srgb", "--embedded"});
            EXPECT_LE(largest_difference(read_with_vips(folder / "shown.v").view(), meant.view()), 2) << name;
        }
    }
    const fs::path normals = write("a.tif", flat(with(rgb8, Sample::u8, ColorSpace::data), {}));
    EXPECT_THAT(output_of({"vipsheader", "-a", normals}), Not(HasSubstr("icc-profile-data")));
}

TEST_F(Formats, APyramidHasEachHalvingDownToOneTile) {
    for (const PixelFormat format : {rgb8, with(rgba8, Sample::u16), depth}) {
        Image level = patchwork({777, 515}, format);
        const fs::path file = write("a.tif", level, {.pyramid = true, .dpi = 300, .threads = 3}, 100);
        EXPECT_EQ(TIFFNumberOfDirectories(open_tiff(file).get()), 3);
        EXPECT_THAT(output_of({"tiffinfo", "-D", file}),
                    AllOf(HasSubstr("Tile Width: 256"), HasSubstr("reduced-resolution")));
        EXPECT_TRUE(same_pixels(read_with_vips(file).view(), level.view()));
        EXPECT_EQ(read_with_vips(file, "[page=1]").size(), (Size{389, 258}));
        EXPECT_EQ(read_with_vips(file, "[page=2]").size(), (Size{195, 129}));
    }
}

TEST_F(Formats, APyramidsPagesShowThePictureShrunk) {
    Image level = patchwork({1100, 532}, rgb8);
    const fs::path file = write("a.tif", level, {.pyramid = true}, 77);
    for (const char* page : {"[page=1]", "[page=2]"}) {
        MemorySink half({level.size().width / 2, level.size().height / 2}, rgb8);
        write_in_bands(*shrink_into(half, level.size()), level.view(), 1000);
        level = std::move(half).image();
        EXPECT_TRUE(same_pixels(read_with_vips(file, page).view(), level.view())) << page;
    }
}

TEST_F(Formats, FourGigabytesOfPixelsMakeABigTiffWhoseLastRowIsRight) {
    EXPECT_FALSE(TIFFIsBigTIFF(open_tiff(write("small.tif", noise({9, 9}, labels))).get()));

    constexpr int side = 32768;
    const std::vector<Byte> zeros(labels.row_bytes(side));
    const Image last = noise({side, 1}, labels);
    const auto sink = open_image(folder / "big.tif", {side, side}, labels);
    sink->write({zeros.data(), {side, side - 1}, 0, labels});
    sink->write(last.view());
    sink->finish();

    const Tiff tiff = open_tiff(folder / "big.tif");
    EXPECT_TRUE(TIFFIsBigTIFF(tiff.get()));
    std::vector<Byte> strip(TIFFStripSize(tiff.get()));
    const tmsize_t bytes =
        TIFFReadEncodedStrip(tiff.get(), TIFFComputeStrip(tiff.get(), side - 1, 0), strip.data(), -1);
    ASSERT_GE(bytes, std::ssize(zeros));
    EXPECT_TRUE(
        same_pixels(ImageView::packed(&strip[bytes - zeros.size()], last.size(), labels), last.view()));
}

TEST_F(Formats, JpegPiecesJoinIntoWhatOneEncoderWouldMake) {
    // The tallest has more than eight pieces, after which restart markers repeat.
    const Image tall = patchwork({2003, 1609}, rgb8);
    // Pieces of one colour are encoded once.
    const auto stripes = [](int x, int y) { return Rgba{y / 900 * 80, x == 2002 && y == 500 ? 255 : 0, 90}; };
    // So are the margins beside this diamond, the last of which ends in half a block.
    const auto diamond = [](int x, int y) {
        return std::abs(x - 2000) / 3 + std::abs(y - 500) < 450 ? Rgba{x * y % 256, x % 256, 255}
                                                                : Rgba{y / 990 * 80, 40, 90};
    };
    for (const Image& image :
         {painted({4092, 1003}, rgb8, diamond), noise({1, 1}, rgb8), patchwork({101, 67}, gray8),
          Image(tall.view(), rgb8), painted({2003, 2688}, rgb8, stripes)}) {
        const fs::path source = write("source.tif", image);
        for (const int quality : {40, 90}) {
            output_of({"vips", "jpegsave", source, folder / "whole.jpg", "--Q", std::to_string(quality)});
            const fs::path file = write("a.jpg", image, {.quality = quality, .threads = 3}, 700);
            EXPECT_TRUE(same_pixels(read_with_vips(file, "[fail_on=warning]").view(),
                                    read_with_vips(folder / "whole.jpg").view()))
                << image.size() << " at " << quality;
        }
    }
}

TEST_F(Formats, PngJpegAndRawGoToStandardOutput) {
    const Image image = patchwork({101, 67}, rgb8);
    for (const char* name : {"a.png", "a.jpg", "a.raw"}) {
        const FileOptions options =
            name == std::string("a.png") ? FileOptions{} : FileOptions{.format = file_format(name)};
        testing::internal::CaptureStdout();
        EXPECT_NO_THROW(write_image("-", image.view(), options));
        const std::string output = testing::internal::GetCapturedStdout();
        EXPECT_TRUE(output == read_file(write(name, image))) << name;
    }
}

TEST_F(Formats, TheExtensionInAnyCasePicksTheFormatUnlessOneIsGiven) {
    EXPECT_EQ(file_format("a.png.JPEG"), FileFormat::jpeg);
    EXPECT_EQ(file_format("a.png", {.format = FileFormat::exr}), FileFormat::exr);
    EXPECT_EQ(usual_sample(FileFormat::exr), Sample::f16);
    EXPECT_THAT([] { file_format("a.pn"); }, fails_with(ErrorCode::unsupported, ".png"));
    EXPECT_THAT([] { file_format("a"); }, fails_with(ErrorCode::unsupported, "no extension"));
}

}  // namespace
}  // namespace mural::test
