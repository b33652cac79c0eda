// OpenSceneGraph, unmodified, in a mural view. Drag to turn the scene, and press S to save it.

#include "common/command_line.hpp"
#include "common/osg_scene.hpp"

#include <mural/mural.hpp>

#include <osgGA/TrackballManipulator>
#include <osgViewer/Viewer>

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {640, 400});
    osg::ref_ptr<osgViewer::Viewer> viewer;
    osgViewer::GraphicsWindow* window = nullptr;

    mural::ViewOptions options{.rect = mural::Rect::of(command.size),
                               .title = "OpenSceneGraph in mural",
                               .api = mural::Api::compatibility};
    options.save_method = mural::CropMethod::projection;
    options.on_ready = [&](mural::View&) {
        viewer = new osgViewer::Viewer;
        viewer->setSceneData(example::osg_scene());
        window = viewer->setUpViewerAsEmbeddedInWindow(0, 0, command.size.width, command.size.height);
        viewer->setCameraManipulator(new osgGA::TrackballManipulator);
        viewer->getCamera()->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
    };
    options.on_resize = [&](mural::View&, const mural::ViewMetrics& metrics) {
        window->getEventQueue()->windowResize(0, 0, metrics.resolution.design.width,
                                              metrics.resolution.design.height);
    };
    options.on_frame = [&](mural::View&, const mural::ViewFrame& frame) {
        const mural::MatrixD projection =
            mural::Frustum::perspective(30, frame.design.aspect(), 1, 100).perspective_matrix();
        window->setDefaultFboId(frame.tile.framebuffer);
        viewer->getCamera()->setViewport(frame.viewport.x, frame.viewport.y, frame.viewport.width,
                                         frame.viewport.height);
        viewer->getCamera()->setProjectionMatrix(osg::Matrixd(frame.tile.crop(projection).data()));
        viewer->frame(frame.seconds);
    };
    options.on_input = [&](mural::View& view, const mural::Input& input) {
        using enum mural::Input::Kind;
        osgGA::EventQueue& events = *window->getEventQueue();
        const auto x = static_cast<float>(input.x);
        const auto y = static_cast<float>(input.y);
        if (input.kind == press) events.mouseButtonPress(x, y, static_cast<unsigned>(input.button));
        if (input.kind == release) events.mouseButtonRelease(x, y, static_cast<unsigned>(input.button));
        if (input.kind == move) events.mouseMotion(x, y);
        if (input.kind == key_down && input.key == "s") view.save(command.output, 4, {.tile = command.tile});
    };
    options.on_closing = [&](mural::View&) { viewer = nullptr; };
    mural::View(options).wait();
} catch (const std::exception& error) {
    return example::report(error);
}
