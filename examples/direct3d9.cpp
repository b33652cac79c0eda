// A picture of any size from Direct3D 9: each tile goes from a render target into mural's assembler and file
// sink. It links only mural::image.

#include "common/command_line.hpp"
#include "windows/com.hpp"

#include <mural/image.hpp>

#include <d3d9.h>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <bit>
#include <numbers>

namespace {

using example::check;
using example::ComPtr;

struct Vertex {
    glm::vec3 place;
    D3DCOLOR color;
};

/// A ring, as triangles, coloured by the way that its surface faces.
std::vector<Vertex> make_ring() {
    constexpr int steps = 48;
    constexpr float step = 2 * std::numbers::pi_v<float> / steps;
    std::vector<Vertex> vertices;
    for (int cell = 0; cell < steps * steps; ++cell) {
        for (const auto [i, j] : {std::array{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
            const float around = step * static_cast<float>((cell / steps + i) % steps);
            const float across = step * static_cast<float>((cell + j) % steps);
            const glm::vec3 outward(std::cos(around), 0, std::sin(around));
            const glm::vec3 normal = std::cos(across) * outward + glm::vec3(0, std::sin(across), 0);
            const glm::ivec3 rgb(127.5F * (normal + 1.0F));
            vertices.push_back({outward + 0.4F * normal, D3DCOLOR_XRGB(rgb.r, rgb.g, rgb.b)});
        }
    }
    return vertices;
}

/// A device that draws one tile at a time, and hands over its pixels.
class Renderer {
public:
    explicit Renderer(mural::Size size) : size_(size) {
        ComPtr<IDirect3D9> direct3d;
        direct3d.Attach(Direct3DCreate9(D3D_SDK_VERSION));
        check(direct3d ? S_OK : E_FAIL, "start Direct3D 9");
        D3DPRESENT_PARAMETERS unseen{};  // NOLINT(bugprone-invalid-enum-default-initialization): set below.
        unseen.BackBufferWidth = unseen.BackBufferHeight = 1;
        unseen.SwapEffect = D3DSWAPEFFECT_DISCARD;
        unseen.Windowed = TRUE;
        // Without FPU_PRESERVE, a 32-bit program's doubles lose the precision that crops need.
        check(direct3d->CreateDevice(D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, GetDesktopWindow(),
                                     D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE, &unseen,
                                     &device_),
              "make a device");

        constexpr D3DFORMAT format = D3DFMT_X8R8G8B8;
        const bool smooth = SUCCEEDED(direct3d->CheckDeviceMultiSampleType(
            D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, format, TRUE, D3DMULTISAMPLE_4_SAMPLES, nullptr));
        const D3DMULTISAMPLE_TYPE samples = smooth ? D3DMULTISAMPLE_4_SAMPLES : D3DMULTISAMPLE_NONE;
        const auto [width, height] = size;
        check(device_->CreateRenderTarget(width, height, format, samples, 0, FALSE, &drawn_, nullptr),
              "make a render target");
        check(device_->CreateDepthStencilSurface(width, height, D3DFMT_D24S8, samples, 0, TRUE, &depth_,
                                                 nullptr),
              "make a depth buffer");
        check(device_->CreateRenderTarget(width, height, format, D3DMULTISAMPLE_NONE, 0, FALSE, &resolved_,
                                          nullptr),
              "make a render target");
        check(device_->CreateOffscreenPlainSurface(width, height, format, D3DPOOL_SYSTEMMEM, &copy_, nullptr),
              "make a surface in memory");

        device_->SetRenderTarget(0, drawn_.Get());
        device_->SetDepthStencilSurface(depth_.Get());
        device_->SetRenderState(D3DRS_ZENABLE, D3DZB_TRUE);
        device_->SetRenderState(D3DRS_LIGHTING, FALSE);
        device_->SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE);
        device_->SetFVF(D3DFVF_XYZ | D3DFVF_DIFFUSE);
    }

    /// A column-major matrix for column vectors has the same bytes as Direct3D's for row vectors.
    void draw(const std::vector<Vertex>& triangles, const mural::Matrix& matrix) {
        const auto projection = std::bit_cast<D3DMATRIX>(matrix);
        device_->SetTransform(D3DTS_PROJECTION, &projection);
        device_->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, D3DCOLOR_XRGB(20, 30, 60), 1, 0);
        device_->BeginScene();
        check(device_->DrawPrimitiveUP(D3DPT_TRIANGLELIST, static_cast<UINT>(triangles.size() / 3),
                                       triangles.data(), sizeof(Vertex)),
              "draw");
        device_->EndScene();
    }

    /// A render target cannot be locked, and a multisampled one cannot even be copied to memory.
    void add_to(mural::Assembler& assembler, const mural::Tile& tile) {
        check(device_->StretchRect(drawn_.Get(), nullptr, resolved_.Get(), nullptr, D3DTEXF_NONE), "resolve");
        check(device_->GetRenderTargetData(resolved_.Get(), copy_.Get()), "read a tile back");
        D3DLOCKED_RECT locked{};
        check(copy_->LockRect(&locked, nullptr, D3DLOCK_READONLY), "lock a tile");
        const std::shared_ptr<void> unlock(nullptr, [this](void*) { copy_->UnlockRect(); });
        assembler.add(
            tile,
            {static_cast<const std::uint8_t*>(locked.pBits), size_, locked.Pitch, {mural::Channels::bgra}});
    }

private:
    mural::Size size_;
    ComPtr<IDirect3DDevice9> device_;
    ComPtr<IDirect3DSurface9> drawn_;
    ComPtr<IDirect3DSurface9> depth_;
    ComPtr<IDirect3DSurface9> resolved_;
    ComPtr<IDirect3DSurface9> copy_;
};

}  // namespace

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {8000, 6000});
    const mural::PixelFormat format{.channels = mural::Channels::rgb};
    const auto file = mural::open_image(command.output, command.size, format);
    const mural::TilePlan plan({.size = command.size, .tile = command.tile});
    mural::Assembler assembler(plan, *file, format);

    // A crop leaves depth alone, so it suits Direct3D's range of 0 to 1 too.
    const auto camera = std::bit_cast<mural::Matrix>(
        glm::perspectiveRH_ZO(0.7F, static_cast<float>(command.size.aspect()), 1.0F, 10.0F) *
        glm::lookAt(glm::vec3(0, 2.2, 2.8), glm::vec3(0, -0.2, 0), glm::vec3(0, 1, 0)));
    const std::vector<Vertex> ring = make_ring();
    Renderer renderer(plan.tile_size());
    for (std::int64_t i = 0; i < plan.tile_count(); ++i) {
        renderer.draw(ring, plan.tile(i).crop(camera));
        renderer.add_to(assembler, plan.tile(i));
    }
    assembler.finish();
} catch (const std::exception& error) {
    return example::report(error);
}
