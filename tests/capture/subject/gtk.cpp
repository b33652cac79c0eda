#include "widget.hpp"

#include <gtk/gtk.h>

namespace {

gboolean paint(GtkWidget* /*area*/, GdkGLContext* /*context*/, subject::Widget* widget) {
    if (!widget->paint()) gtk_main_quit();
    return TRUE;
}

}  // namespace

int main(int argc, char** argv) {
    subject::Widget widget(argc, argv);
    gtk_init(nullptr, nullptr);
    GtkWidget* area = gtk_gl_area_new();
    gtk_gl_area_set_has_depth_buffer(GTK_GL_AREA(area), TRUE);
    g_signal_connect(area, "render", G_CALLBACK(paint), &widget);
    GtkWidget* window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
    gtk_window_set_default_size(GTK_WINDOW(window), widget.size().width, widget.size().height);
    gtk_container_add(GTK_CONTAINER(window), area);
    gtk_widget_show_all(window);
    gtk_main();
}
