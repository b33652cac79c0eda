#include "widget.hpp"

#include <QApplication>
#include <QOpenGLWidget>

namespace {

class StarWidget : public QOpenGLWidget {
public:
    explicit StarWidget(subject::Widget& widget) : widget_(widget) {}

private:
    void paintGL() override {
        if (!widget_.paint()) QMetaObject::invokeMethod(qApp, &QApplication::quit, Qt::QueuedConnection);
    }

    subject::Widget& widget_;
};

}  // namespace

int main(int argc, char** argv) {
    subject::Widget widget(argc, argv);
    const QApplication application(argc, argv);
    StarWidget window(widget);
    window.resize(widget.size().width, widget.size().height);
    window.show();
    return QApplication::exec();
}
