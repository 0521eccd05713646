// Counts the brackets outside strings. Whatever else is wrong with the text is the parser's to report.
#include "scene/json_depth.hpp"

#include "scene/error.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene {

void check_json_depth(std::string_view json) {
  size_t depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < json.size(); ++i) {
    const char letter = json[i];
    if (letter == '"') {
      in_string = !in_string;
    } else if (in_string) {
      i += letter == '\\' ? 1 : 0;
    } else if (letter == '[' || letter == '{') {
      if (++depth > kMaxJsonDepth) fail("its JSON nests deeper than the limit of ", kMaxJsonDepth);
    } else if ((letter == ']' || letter == '}') && depth > 0) {
      --depth;
    }
  }
}

}  // namespace penumbra::scene
