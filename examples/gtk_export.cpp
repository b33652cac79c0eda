// A poster from inside a GtkGLArea. Click to save it.

#include "common/exporting_city.hpp"

#include <gtk/gtk.h>

namespace {

gboolean paint(GtkWidget* area, GdkGLContext* /*context*/, example::ExportingCity* city) {
    city->paint({gtk_widget_get_allocated_width(area), gtk_widget_get_allocated_height(area)});
    return TRUE;
}

gboolean click(GtkWidget* area, GdkEvent* /*event*/, example::ExportingCity* city) {
    city->ask_for_poster();
    gtk_widget_queue_draw(area);
    return TRUE;
}

}  // namespace

int main(int argc, char** argv) try {
    example::ExportingCity city(argc, argv);
    gtk_init(nullptr, nullptr);

    GtkWidget* area = gtk_gl_area_new();
    gtk_gl_area_set_required_version(GTK_GL_AREA(area), 3, 3);
    gtk_gl_area_set_has_depth_buffer(GTK_GL_AREA(area), TRUE);
    gtk_widget_add_events(area, GDK_BUTTON_PRESS_MASK);
    g_signal_connect(area, "render", G_CALLBACK(paint), &city);
    g_signal_connect(area, "button-press-event", G_CALLBACK(click), &city);

    GtkWidget* window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
    gtk_window_set_title(GTK_WINDOW(window), "Export from GTK");
    gtk_window_set_default_size(GTK_WINDOW(window), example::ExportingCity::window_size.width,
                                example::ExportingCity::window_size.height);
    gtk_container_add(GTK_CONTAINER(window), area);
    g_signal_connect(window, "destroy", gtk_main_quit, nullptr);
    gtk_widget_show_all(window);
    gtk_main();
} catch (const std::exception& error) {
    return example::report(error);
}
