// Gives a new context its default and proxy textures.
#include "state/texture_state.hpp"

namespace penumbra::state {

TextureState::TextureState(Context& ctx) {
  for (int index = 0; index < kTextureTargetCount; ++index) {
    defaults[index] = std::make_shared<Texture>(0, static_cast<TextureTarget>(index), ctx.api());
    proxies[index] = std::make_shared<Texture>(0, static_cast<TextureTarget>(index), ctx.api());
  }
  for (TextureUnit& unit : units) unit.textures = defaults;
}

}  // namespace penumbra::state
