#include "window/request.hpp"

#include <array>
#include <span>

#include "dispatch/front.hpp"

namespace penumbra::window {
namespace {

int requested_version(const ContextRequest& request) { return 10 * request.major + request.minor; }

Api requested_api(const ContextRequest& request) {
  if (request.es) return Api::kEs;
  const bool core = request.forward_compatible || (request.core_profile && requested_version(request) >= 31);
  return core ? Api::kCore : Api::kCompat;
}

std::string dotted(int major, int minor) { return std::to_string(major) + "." + std::to_string(minor); }

}  // namespace

bool is_defined(const ContextRequest& request) {
  static constexpr std::array kLastGlMinors = {5, 1, 3, 6};
  static constexpr std::array kLastEsMinors = {1, 0, 2};
  const auto last_minors = request.es ? std::span<const int>(kLastEsMinors) : std::span<const int>(kLastGlMinors);
  if (request.major < 1 || request.major > std::ssize(last_minors)) return false;
  if (request.minor < 0 || request.minor > last_minors[request.major - 1]) return false;
  return request.es || !request.forward_compatible || request.major >= 3;
}

std::string refusal(const ContextRequest& request) {
  const std::string family = request.es ? "OpenGL ES " : "OpenGL ";
  const std::string number = dotted(request.major, request.minor);
  if (!is_defined(request))
    return "there is no " + std::string(request.forward_compatible ? "forward-compatible " : "") + family + number;
  if (request.es && request.major == 1) return "Penumbra has OpenGL ES 2.0 to 3.2, but not " + number;
  const int newest = dispatch::newest_version(requested_api(request));
  if (requested_version(request) <= newest) return "";
  return family + number + " was requested, and PENUMBRA_GL_VERSION allows " + dotted(newest / 10, newest % 10);
}

std::string_view conflict(const ContextRequest& request, const state::Context* share) {
  if (request.no_error && (request.debug || request.robust_access))
    return "a context without errors can be neither a debug context nor a robust one";
  if (share && share->config().lose_on_reset != request.lose_on_reset)
    return "contexts that share objects need the same reset notification strategy";
  return share && share->config().no_error != request.no_error
             ? "contexts that share objects must all have errors, or none"
             : "";
}

state::ContextConfig context_config(const ContextRequest& request) {
  return {.api = requested_api(request),
          .version = requested_version(request),
          .forward_compatible = request.forward_compatible && !request.es,
          .debug = request.debug,
          .robust_access = request.robust_access,
          .lose_on_reset = request.lose_on_reset,
          .no_error = request.no_error,
          .flush_on_release = request.flush_on_release};
}

}  // namespace penumbra::window
