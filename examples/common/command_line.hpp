#pragma once

#include <mural/geometry.hpp>

#include <filesystem>
#include <iostream>
#include <sstream>

namespace example {

/// What every example takes: `OUTPUT [WIDTHxHEIGHT [TILE_WIDTHxTILE_HEIGHT]]`.
struct CommandLine {
    CommandLine(int argc, char** argv, mural::Size usual_size) : size(usual_size) {
        if (argc < 2 || argc > 4) throw std::invalid_argument("give OUTPUT [WIDTHxHEIGHT [TILE_SIZE]]");
        // As UTF-8, which a plain string is not taken for on Windows.
        output = reinterpret_cast<const char8_t*>(argv[1]);
        if (argc > 2) size = parse(argv[2]);
        if (argc > 3) tile = parse(argv[3]);
    }

    std::filesystem::path output;
    mural::Size size;
    mural::Size tile;

private:
    static mural::Size parse(const std::string& text) {
        mural::Size size;
        char times = 0;
        std::istringstream in(text);
        if (in >> size.width >> times >> size.height && times == 'x' && in.eof()) return size;
        throw std::invalid_argument("'" + text + "' is no size: write it as 1920x1080");
    }
};

/// Prints the message, and returns the exit status.
inline int report(const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

}  // namespace example
