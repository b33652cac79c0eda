// A poster from inside a GLFW program. Click to save it.

#include "common/exporting_city.hpp"

#include <GLFW/glfw3.h>

int main(int argc, char** argv) try {
    example::ExportingCity city(argc, argv);
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    mural::Size size = example::ExportingCity::window_size;
    GLFWwindow* window = glfwCreateWindow(size.width, size.height, "Export from GLFW", nullptr, nullptr);
    if (window == nullptr) throw std::runtime_error("GLFW cannot open a window");
    glfwMakeContextCurrent(window);
    glfwSetWindowUserPointer(window, &city);
    glfwSetMouseButtonCallback(
        window, [](GLFWwindow* clicked, int /*button*/, int action, int /*modifiers*/) {
            if (action == GLFW_PRESS)
                static_cast<example::ExportingCity*>(glfwGetWindowUserPointer(clicked))->ask_for_poster();
        });

    for (; glfwWindowShouldClose(window) == GLFW_FALSE; glfwWaitEvents()) {
        glfwGetFramebufferSize(window, &size.width, &size.height);
        if (size.empty()) continue;
        glViewport(0, 0, size.width, size.height);
        city.paint(size);
        glfwSwapBuffers(window);
    }
    glfwTerminate();
} catch (const std::exception& error) {
    return example::report(error);
}
