// What shaders/material.glsl is told of a material.
#pragma once

#include <array>

#include "render/shader_cache.hpp"

namespace penumbra::render {

// Sets the members of a variant that say which of the material's layers its colour needs.
void add_layers(const scene::Material& material, Variant& variant);

std::array<glm::vec4, 9> material_uniforms(const scene::Part& part, float least_alpha);

// The factor that goes with a map, for those that have one.
float strength_of(const scene::Material& material, scene::TextureRole role);

}  // namespace penumbra::render
