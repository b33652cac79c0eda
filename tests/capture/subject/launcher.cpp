// Runs the subject, which is a library: linked in the usual way, or loaded as a plug-in whose OpenGL the rest
// of the process cannot see.

#include <dlfcn.h>

extern "C" int subject_main(int argc, char** argv);

int main(int argc, char** argv) {
#ifdef SUBJECT_PLUGIN
    // Programs ask this to learn whether OpenGL is loaded.
    if (dlsym(RTLD_DEFAULT, "glXSwapBuffers") != nullptr) return 2;
    void* plugin = dlopen(SUBJECT_PLUGIN, RTLD_NOW | RTLD_LOCAL);
    return reinterpret_cast<decltype(&subject_main)>(dlsym(plugin, "subject_main"))(argc, argv);
#else
    return subject_main(argc, argv);
#endif
}
