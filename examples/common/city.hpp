#pragma once

#include "graphics.hpp"

namespace example {

/// A scene for the examples to draw: a grid of towers with lit windows, at dusk.
class City {
public:
    static constexpr glm::vec3 sky{0.08F, 0.1F, 0.2F};

    City();

    static mural::Matrix projection(mural::Size size);
    /// From above, after going that far around the city.
    static glm::mat4 view(float degrees = 30);

    /// Clears, and draws.
    void draw(const mural::Matrix& projection, const glm::mat4& view) const;

private:
    Shader shader_;
    Mesh cube_ = Mesh::cube();
};

}  // namespace example
