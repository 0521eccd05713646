// The kernel that takes fragments from their triangle to the tile: it interpolates, runs the shader with its look-ups,
// makes the tests that must follow it, converts, blends and stores. Its argument is a FragmentCall.
#pragma once

#include "ir/function.hpp"
#include "raster/fragment_stage.hpp"
#include "raster/kernel_arguments.hpp"
#include "raster/keys.hpp"
#include "shading/inlining.hpp"

namespace penumbra::raster {

// All that decides the code.
struct FragmentRecipe {
  const ir::FlatShader& shader;
  FragmentInterface interface;
  shading::TextureKeys textures;
  TestKey tests;
  ShadingKey shading;
};

ir::Function make_fragment_kernel(const FragmentRecipe& recipe, Shape shape, LateTests late_tests);

// Whether each lane of a packed vector has a place of its own.
inline bool packs_pixels(const TestKey& tests, const ShadingKey& shading) {
  return tests.path == Path::kDeferred && !shading.needs_quads;
}

}  // namespace penumbra::raster
