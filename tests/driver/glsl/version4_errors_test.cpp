// The faults that GLSL 4 and GLSL ES 3.1 add are refused with a log that names the cause.
#include <gtest/gtest.h>

#include "glsl/harness.hpp"

namespace penumbra::glsl_test {
namespace {

struct Fault {
  ir::Stage stage;
  std::string_view text;
  std::string_view cause;
};

void expect_faults(const std::vector<Fault>& faults) {
  for (const auto& [stage, text, cause] : faults) expect_refusal({modern(stage, text)}, cause, {.separable = true});
}

TEST(CompileLog, NamesFaultsOfTypesAndCalls) {
  using enum ir::Stage;
  expect_faults({
      {kVertex, "#version 330\ndouble d;", "'double' is reserved"},
      {kVertex, "#version 420\nfloat a[2][2];", "it needs GLSL 4.30 or GL_ARB_arrays_of_arrays"},
      {kVertex, "float f = 1.0lf;", "cannot initialise 'f', of type float, with double"},
      {kVertex, "float a[2][];", "array 'a' needs a size"},
      {kVertex, "out float gl_ClipDistance[5], gl_CullDistance[5]; void main() {}", "8 clip and cull distances"},
      {kVertex, "vec2 v = {1, 2, 3};", "vec2 takes 2 initialisers, not 3"},
      {kVertex, "void f(float, double); void f(double, float); void main() { f(1, 1); }", "is ambiguous"},
      {kVertex, "uniform sampler2D s; uniform int c; vec4 v = textureGather(s, vec2(0), c);", "must be a constant"},
      {kFragment, "in double d;", "a double that passes to the fragment shader must be flat"},
      {kFragment, "float f; void main() { interpolateAtCentroid(f); }", "only an input can be interpolated"},
      {kVertex, "subroutine void T(); subroutine(T) void f(int i) {}", "does not fit subroutine type 'T'"},
      {kVertex, "subroutine void T(); subroutine uniform T u; void main() { u(); }", "no function has the type"},
      {kVertex, "subroutine void T(); subroutine uniform T u; subroutine(T) void f() { u(); } void main() {}",
       "recursion is not allowed"},
  });
}

TEST(CompileLog, NamesFaultsOfMemory) {
  using enum ir::Stage;
  expect_faults({
      {kVertex, "readonly buffer B { int i; }; void main() { i = 1; }", "'B' is read-only"},
      {kVertex, "writeonly buffer B { int i; }; void main() { i += 1; }", "writeonly cannot be read"},
      {kVertex, "void main() { int i; atomicAdd(i, 1); }", "needs a buffer variable or a shared variable"},
      {kVertex, "uniform atomic_uint c;", "needs a binding"},
      {kVertex,
       "layout(binding = 0, offset = 0) uniform atomic_uint a[2]; layout(binding = 0, offset = 4) uniform atomic_uint "
       "b; void main() {}",
       "'b' overlaps another"},
      {kVertex, "uniform image2D i;", "needs a format"},
      {kVertex, "layout(r32i) uniform image2D i;", "format r32i does not fit image2D"},
      {kVertex, "layout(r8) readonly uniform image1D i; void main() { imageStore(i, 0, vec4(0)); }", "is readonly"},
      {kVertex, "layout(r8) coherent uniform image1D i; void f(image1D); void main() { f(i); }",
       "lacks a memory qualifier"},
      {kVertex, "shared int i;", "only for compute shaders"},
      {kCompute, "layout(local_size_x = 1) in; shared int a[1 << 20]; void main() { a[0] = 1; }",
       "the shared variables take"},
  });
}

TEST(CompileLog, NamesFaultsOfLayouts) {
  using enum ir::Stage;
  expect_faults({
      {kVertex, "layout(std430) uniform U { int i; };", "'std430' is not a layout qualifier of this declaration"},
      {kVertex, "layout(std140) uniform U { layout(offset = 4) vec2 v; };", "must be a multiple of 8"},
      {kVertex, "layout(std140) uniform U { vec4 a; layout(offset = 8) int b; };", "must lie after the member before"},
      {kVertex, "layout(location = 0, component = 2) out vec3 v;", "vec3 cannot start at component 2"},
      {kVertex, "layout(location = 0) out dvec3 a; layout(location = 1) out float b; void main() {}",
       "cannot share location 1"},
      {kVertex, "layout(location = 3) uniform int a[2]; layout(location = 4) uniform int b; void main() {}",
       "shares location 4"},
      {kVertex, "layout(xfb_offset = 0) out vec2 a; layout(xfb_offset = 4) out float b; void main() {}",
       "overlap in transform feedback"},
      {kVertex, "layout(xfb_offset = 0, xfb_stride = 4) out vec2 a; void main() {}", "an xfb_stride of at least 8"},
      {kCompute, "void main() {}", "does not declare its local size"},
      {kCompute, "layout(local_size_x = 64, local_size_y = 64) in;", "the local size exceeds the limit"},
      {kTessControl, "layout(vertices = 3) out; out int a[]; void main() { a[0] = 1; }",
       "whose subscript is gl_InvocationID"},
      {kTessControl, "layout(vertices = 3) out; void main() { if (true) barrier(); }", "outside control flow"},
      {kTessControl, "layout(vertices = 3) out; out int a[4];", "must have 3 elements"},
      {kGeometry, "layout(points) in; layout(line_strip, max_vertices = 2) out; void main() { EmitStreamVertex(1); }",
       "must emit points"},
      {kCompute, "#version 300 es\nvoid main() {}", "a compute shader is not allowed in GLSL ES 3.00"},
  });
}

}  // namespace
}  // namespace penumbra::glsl_test
