#pragma once

#include "graphics.hpp"

namespace example {

/// A scene for the examples to draw: a copper teapot under one light.
class Teapot {
public:
    Teapot();

    static mural::Matrix projection(mural::Size size);
    void draw(const mural::Matrix& projection) const;

private:
    Shader shader_;
    Mesh mesh_;
};

}  // namespace example
