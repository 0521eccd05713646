#include "glsl/program_recipe.hpp"

#include <cstring>

#include "glsl/limits.hpp"
#include "glsl/program.hpp"

namespace penumbra::glsl {
namespace {

constexpr std::string_view kSignature = "penumbra-program";
constexpr uint32_t kVersion = 1;

// FNV-1a.
uint32_t checksum(std::string_view bytes) {
  uint32_t sum = 2166136261U;
  for (const char byte : bytes) sum = (sum ^ static_cast<uint8_t>(byte)) * 16777619U;
  return sum;
}

struct Writer {
  void number(size_t value) {
    const auto word = static_cast<uint32_t>(value);
    bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
  void text(std::string_view value) { number(value.size()), bytes.append(value); }

  std::string bytes{kSignature};
};

// After a fault it gives zeros.
struct Reader {
  std::string_view take(size_t size) {
    is_sound &= size <= rest.size();
    const std::string_view taken = rest.substr(0, is_sound ? size : 0);
    rest.remove_prefix(taken.size());
    return taken;
  }
  uint32_t number(uint64_t limit = UINT64_MAX) {
    uint32_t word = 0;
    take(sizeof word).copy(reinterpret_cast<char*>(&word), sizeof word);
    is_sound &= word < limit;
    return is_sound ? word : 0;
  }
  int index(int limit) { return static_cast<int>(number(limit)); }
  uint32_t count() { return number(rest.size() / sizeof(uint32_t)); }
  std::string text() { return std::string(take(number())); }

  std::string_view rest;
  bool is_sound = true;
};

}  // namespace

std::string to_binary(const ProgramRecipe& recipe) {
  const LinkOptions& options = recipe.options;
  Writer out;
  out.number(kVersion);
  out.number(options.separable);
  out.number(recipe.shaders.size());
  for (const auto& shader : recipe.shaders)
    out.number(static_cast<size_t>(shader->stage)), out.number(static_cast<size_t>(shader->origin)),
        out.text(shader->text);
  out.number(options.attribute_bindings.size());
  for (const auto& [name, location] : options.attribute_bindings) out.text(name), out.number(location);
  out.number(options.fragment_bindings.size());
  for (const auto& [name, binding] : options.fragment_bindings)
    out.text(name), out.number(binding.location), out.number(binding.index);
  out.number(options.feedback_interleaved);
  out.number(options.feedback_varyings.size());
  for (const std::string& name : options.feedback_varyings) out.text(name);
  out.number(checksum(out.bytes));
  return std::move(out.bytes);
}

std::optional<ProgramRecipe> from_binary(std::string_view bytes) {
  Reader in{bytes};
  if (in.take(kSignature.size()) != kSignature || in.number() != kVersion) return std::nullopt;
  ProgramRecipe recipe;
  LinkOptions& options = recipe.options;
  options.separable = in.number(2);
  for (uint32_t left = in.count(); left > 0 && in.is_sound; --left)
    recipe.shaders.push_back(std::make_shared<const ShaderRecipe>(
        ShaderRecipe{static_cast<ir::Stage>(in.number(kStages)), static_cast<Origin>(in.number(2)), in.text()}));
  for (uint32_t left = in.count(); left > 0 && in.is_sound; --left)
    options.attribute_bindings.insert({in.text(), in.index(kMaxVertexAttribs)});
  for (uint32_t left = in.count(); left > 0 && in.is_sound; --left)
    options.fragment_bindings.insert({in.text(), {in.index(kMaxDrawBuffers), in.index(2)}});
  options.feedback_interleaved = in.number(2);
  for (uint32_t left = options.feedback_interleaved ? in.count() : in.number(kFeedbackBuffers + 1);
       left > 0 && in.is_sound; --left)
    options.feedback_varyings.push_back(in.text());
  const uint32_t expected = checksum(bytes.substr(0, bytes.size() - in.rest.size()));
  return in.number() == expected && in.is_sound ? std::optional(std::move(recipe)) : std::nullopt;
}

}  // namespace penumbra::glsl
