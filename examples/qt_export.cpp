// A poster from inside a QOpenGLWidget. Click to save it.

#include "common/exporting_city.hpp"

#include <QApplication>
#include <QOpenGLWidget>

namespace {

class CityWidget : public QOpenGLWidget {
public:
    explicit CityWidget(example::ExportingCity& city) : city_(city) {}

private:
    void paintGL() override { city_.paint({width(), height()}); }

    void mousePressEvent(QMouseEvent* /*event*/) override {
        city_.ask_for_poster();
        update();
    }

    example::ExportingCity& city_;
};

}  // namespace

int main(int argc, char** argv) try {
    example::ExportingCity city(argc, argv);
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);

    const QApplication application(argc, argv);
    CityWidget widget(city);
    widget.setWindowTitle("Export from Qt");
    widget.resize(example::ExportingCity::window_size.width, example::ExportingCity::window_size.height);
    widget.show();
    return QApplication::exec();
} catch (const std::exception& error) {
    return example::report(error);
}
