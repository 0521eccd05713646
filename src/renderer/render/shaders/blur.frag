// Averages the shares over one period of visibility.frag's pattern, along one axis, within one surface.

layout(location = 0) out vec4 shares_out;
#if TINTED
layout(location = 1) out vec4 tint_out;
#endif

void main() {
  const ivec2 kStep = SUBJECT == BLUR_ACROSS ? ivec2(1, 0) : ivec2(0, 1);
  ivec2 centre = ivec2(gl_FragCoord.xy);
  if (receiver_depth(centre) == 0.0) discard;
  ivec2 taps[5];
  float depths[5];
  for (int i = 0; i < 5; ++i) {
    taps[i] = within_picture(centre + (i - 2) * kStep);
    depths[i] = receiver_depth(taps[i]);
  }
  // Depth is linear across a plane. Of the two sides, the flatter one is the surface's own.
  float before = depths[2] - depths[1], after = depths[3] - depths[2];
  float step_size = depth_step(depths[2]);
  float slope = clamp(abs(before) < abs(after) ? before : after, -12.0 * step_size, 12.0 * step_size);
  float tolerance = 2.5 * step_size + abs(slope);

  float weights[5];
  for (int i = 0; i < 5; ++i) weights[i] = abs(depths[i] - depths[2] - float(i - 2) * slope) <= tolerance ? 1.0 : 0.0;
  // The two ends are the same phase of the pattern.
  float ends = 1.0 / max(weights[0] + weights[4], 1.0);
  weights[0] *= ends;
  weights[4] *= ends;

  vec3 sum = vec3(0.0), tint = vec3(0.0);
  float total = 0.0;
  for (int i = 0; i < 5; ++i) {
    sum += weights[i] * texelFetch(shares, taps[i], 0).xyz;
#if TINTED
    tint += weights[i] * texelFetch(share_tints, taps[i], 0).rgb;
#endif
    total += weights[i];
  }
  shares_out = vec4(sum / total, 1.0);
#if TINTED
  tint_out = vec4(tint / total, 1.0);
#endif
}
