#pragma once

// Compiles a function once for each instruction set and lets the dynamic loader pick. A function so
// marked must not throw. ThreadSanitizer is not ready yet when the loader picks, so it goes without.
#if defined(__x86_64__) && defined(__linux__) && !defined(__SANITIZE_THREAD__)
#define MURAL_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define MURAL_VECTORISED
#endif
