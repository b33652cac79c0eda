// A Qt window with buttons beside a mural view. Qt keeps its event loop, and the view has a render thread.

#include <QApplication>
#include <QGridLayout>
#include <QPushButton>
#include <QWidget>

#include "common/city.hpp"
#include "common/command_line.hpp"

#include <mural/mural.hpp>

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {640, 400});
    qputenv("QT_QPA_PLATFORM", "xcb");  // On Wayland, a window's ID is no X11 window.
    const QApplication application(argc, argv);

    QWidget window;
    window.setWindowTitle("mural in Qt");
    window.resize(command.size.width, command.size.height);
    auto* layout = new QGridLayout(&window);
    auto* holder = new QWidget;
    layout->addWidget(holder, 0, 1, 2, 1);
    layout->setColumnStretch(1, 1);

    // Only the render thread touches these.
    std::optional<example::City> city;
    float degrees = 30;

    mural::View view({
        .parent = holder->winId(),
        .pacing = mural::Pacing::on_demand,
        .on_ready = [&](mural::View&) { city.emplace(); },
        .on_frame =
            [&](mural::View&, const mural::ViewFrame& frame) {
                city->draw(example::City::projection(frame.design), example::City::view(degrees));
            },
        .on_input =
            [&](mural::View& self, const mural::Input& input) {
                degrees += 10 * static_cast<float>(input.wheel_y);
                if (input.kind == mural::Input::Kind::wheel) self.request_frame();
            },
    });

    const auto add_button = [&](const char* label, int row, const std::function<void()>& action) {
        auto* button = new QPushButton(label);
        button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Expanding);
        layout->addWidget(button, row, 0);
        QObject::connect(button, &QPushButton::clicked, action);
    };
    add_button("Turn", 0, [&] {
        view.post([&] { degrees += 30; });
        view.request_frame();
    });
    add_button("Save", 1, [&] {
        try {
            view.save(command.output, 4);
        } catch (const mural::Error& error) {
            example::report(error);
        }
    });

    window.show();
    QApplication::exec();
    view.end();
} catch (const std::exception& error) {
    return example::report(error);
}
