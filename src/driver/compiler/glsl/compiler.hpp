// Compiles GLSL source and links the results. Safe on any thread; only std::bad_alloc is ever thrown.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "features/features.hpp"
#include "ir/slots.hpp"

namespace penumbra::glsl {

struct LinkedProgram;

// Immutable: any number of programs may link it.
struct CompiledShader;

struct CompileResult {
  std::shared_ptr<const CompiledShader> shader;  // Null if compiling failed.
  std::string log;                               // A line for each message: "0:12(5): error: ...".
};

// Text that spirv::translate wrote is in a dialect, which docs/glsl.md describes.
enum class Origin : uint8_t { kSource, kSpirv };

// `api` decides the versions and extensions that a shader may ask for. Desktop contexts also take the ES languages.
CompileResult compile(std::string_view source, ir::Stage stage, Api api, Origin origin = Origin::kSource);

struct FragmentBinding {
  int location = 0;
  int index = 0;
};

struct LinkOptions {
  Api api = Api::kCore;
  std::map<std::string, int, std::less<>> attribute_bindings;
  std::map<std::string, FragmentBinding, std::less<>> fragment_bindings;
  std::vector<std::string> feedback_varyings;
  bool feedback_interleaved = true;
  bool separable = false;
};

struct LinkResult {
  std::shared_ptr<const LinkedProgram> program;  // Null if linking failed.
  std::string log;
};

// A null entry stands for an attached shader that is not compiled, and fails the link. With no shaders at all, the
// compatibility profile gives a program with no stages, and the others fail.
LinkResult link(std::span<const std::shared_ptr<const CompiledShader>> shaders, const LinkOptions& options);

}  // namespace penumbra::glsl
