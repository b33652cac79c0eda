// Exports an OpenSceneGraph scene. The engine is unmodified: it takes mural's context for an embedded window.

#include "common/command_line.hpp"
#include "common/osg_scene.hpp"

#include <mural/mural.hpp>

#include <osgViewer/Viewer>

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {4000, 3000});
    const mural::Context context = mural::Context::headless({.api = mural::Api::compatibility});

    osgViewer::Viewer viewer;
    viewer.setSceneData(example::osg_scene());
    osg::GraphicsContext* window = viewer.setUpViewerAsEmbeddedInWindow(0, 0, 1, 1);
    osg::Camera* camera = viewer.getCamera();
    camera->setViewMatrixAsLookAt({3, -9, 4}, {0, 0, 0}, {0, 0, 1});
    camera->setClearColor({1, 1, 1, 1});
    // Left to itself, the engine would fit other depth planes to each tile.
    camera->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
    const mural::MatrixD projection =
        mural::Frustum::perspective(35, command.size.aspect(), 1, 30).perspective_matrix();

    const mural::RenderOptions options{.size = command.size, .tile = command.tile};
    mural::render_image(context, command.output, options, [&](const mural::Tile& tile) {
        window->setDefaultFboId(tile.framebuffer);
        camera->setViewport(0, 0, tile.rect.width, tile.rect.height);
        camera->setProjectionMatrix(osg::Matrixd(tile.crop(projection).data()));
        viewer.frame(0);
    });
} catch (const std::exception& error) {
    return example::report(error);
}
