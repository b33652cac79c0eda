#include "support/pictures.hpp"

#include "../../examples/windows/com.hpp"

#include <wincodec.h>

#include <algorithm>

namespace mural::test {

using example::check;
using example::ComPtr;

Image read_png(const std::filesystem::path& path) {
    const std::string doing = "read " + path.string();
    check(CoInitializeEx(nullptr, COINIT_MULTITHREADED), doing);
    ComPtr<IWICImagingFactory> factory;
    ComPtr<IWICBitmapDecoder> decoder;
    ComPtr<IWICBitmapFrameDecode> frame;
    check(CoCreateInstance(CLSID_WICImagingFactory, nullptr, CLSCTX_INPROC_SERVER,
                           IID_PPV_ARGS(factory.GetAddressOf())),
          doing);
    check(factory->CreateDecoderFromFilename(path.c_str(), nullptr, GENERIC_READ,
                                             WICDecodeMetadataCacheOnDemand, &decoder),
          doing);
    check(decoder->GetFrame(0, &frame), doing);

    UINT width = 0;
    UINT height = 0;
    WICPixelFormatGUID id{};
    check(frame->GetSize(&width, &height), doing);
    check(frame->GetPixelFormat(&id), doing);
    const std::array<std::pair<GUID, PixelFormat>, 7> formats{{
        {GUID_WICPixelFormat8bppGray, format_with(1, Sample::u8)},
        {GUID_WICPixelFormat16bppGray, format_with(1, Sample::u16)},
        {GUID_WICPixelFormat24bppBGR, {Channels::bgr}},
        {GUID_WICPixelFormat32bppBGR, {Channels::bgra}},
        {GUID_WICPixelFormat32bppBGRA, {Channels::bgra, Sample::u8, Alpha::straight}},
        {GUID_WICPixelFormat48bppRGB, format_with(3, Sample::u16)},
        {GUID_WICPixelFormat64bppRGBA, format_with(4, Sample::u16)},
    }};
    const auto found = std::ranges::find_if(formats, [&](const auto& entry) { return entry.first == id; });
    if (found == formats.end())
        throw std::runtime_error("cannot " + doing + ": its pixel format is unexpected");

    const PixelFormat format = found->second;
    Image image(Size{static_cast<int>(width), static_cast<int>(height)}, format);
    const auto stride = static_cast<UINT>(image.view().stride);
    check(frame->CopyPixels(nullptr, stride, stride * height, image.view().data), doing);
    return {image.view(),
            format_with(format.has_alpha() ? 4 : std::min(format.channel_count(), 3), format.sample)};
}

}  // namespace mural::test
