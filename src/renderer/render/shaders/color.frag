// The colour of a part, with alpha multiplied in.

layout(location = 0, index = 0) out vec4 color_out;
#if GLASS == CLEAR_SHEET
layout(location = 0, index = 1) out vec4 kept_out;  // The share of what is behind that stays.
#endif

void main() {
  vec4 base = base_color();
  float covered = TRANSLUCENT == 1 ? coverage(base) : 1.0;
#if UNLIT
  color_out = vec4(LINEAR_COLOR == 1 ? base.rgb : min(base.rgb, 1.0), 1.0) * covered;
#else
  receiver_is_opaque = 1.0 - covered <= kLeastPassing;
  vec3 normal = smooth_normal();
  Surface surface = surface_at(base.rgb, normal);
  vec3 color = tone_mapped(shade(surface, receiver_at(position, normal)));
#if GLASS
  vec3 passed = surface.transmitted * exp(-kAbsorption * thickness());
  // Without a background, a highlight needs alpha to show.
  float clear = min(mean_of(passed), max(1.0 - brightest(color), 0.0));
#endif
#if GLASS == REFRACTING
  vec4 behind = seen_through(surface, normal);
  color_out = vec4(color + passed * behind.rgb, 1.0 - clear * (1.0 - behind.a)) * covered;
#elif GLASS == CLEAR_SHEET
  color_out = vec4(color, 1.0 - clear) * covered;
  kept_out = mix(vec4(1.0), vec4(passed, clear), covered);
#else
  color_out = vec4(color, 1.0) * covered;
#endif
#endif
  finish_fragment(base);
}
