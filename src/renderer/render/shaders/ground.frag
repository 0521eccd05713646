// Follows each pixel's ray to the ground, and darkens what is there by the light that is blocked.

uniform sampler2D ground_shares;

#if PASS_KIND != FOR_COLOR
out vec4 mask_out;
#else
layout(location = 0, index = 0) out vec4 color_out;
layout(location = 0, index = 1) out vec4 kept_out;  // The share of the background that stays.
#endif

void main() {
  float away = ground_distance(gl_FragCoord.xy);
  Receiver receiver = receiver_at(point_at(gl_FragCoord.xy, abs(away)), ground.xyz);
#if PASS_KIND == FOR_SHADOW_MASK
  mask_out = vec4(away >= 0.0 ? shadow_mask(receiver) : 1.0);
#elif PASS_KIND == FOR_OCCLUSION
  mask_out = textureLod(ground_shares, gl_FragCoord.xy * picture.xy, 0.0).aaaa;
#else
  vec4 arrived = OCCLUSION == 1 || SHARED_LIGHT == 1 ? textureLod(ground_shares, gl_FragCoord.xy * picture.xy, 0.0) : vec4(1.0);
  float total = mean_of(surroundings(ground.xyz)) + 1e-9;
  vec3 blocked = vec3(total * (1.0 - arrived.a));
  float shown = SHORT_SHADOWS == 1 ? smoothstep(0.01, 0.25, 1.0 - arrived.a) : 1.0;
  for (int i = 0; i < LIGHT_COUNT; ++i) {
    Beam beam = beam_at(lights[i], receiver.position);
    float arriving = mean_of(beam.color) * max(dot(beam.direction, ground.xyz), 0.0);
    total += arriving;
    arriving *= shown;
    if (SHARED_LIGHT == 1 && i == 0) {
      blocked += arriving * (1.0 - arrived.rgb);
    } else if (away >= 0.0 && arriving > 0.0) {
      blocked += arriving * (1.0 - visibility(i, receiver));
    }
  }
#if FURTHER_LIGHTS
  for (int i = 0; i < int(levels.z); ++i) {
    Beam beam = beam_at(further_light(i), receiver.position);
    total += mean_of(beam.color) * max(dot(beam.direction, ground.xyz), 0.0);
  }
#endif
  vec3 kept = away >= 0.0 ? max(1.0 - blocked / total, 0.0) : vec3(1.0);
  // Viewers lay a transparent PNG over their page without undoing sRGB.
  float clear = LINEAR_COLOR == 1 ? mean_of(kept) : sqrt(mean_of(kept));
  color_out = vec4(0.0, 0.0, 0.0, 1.0 - clear);
  kept_out = vec4(kept, clear);
#endif
}
