// The blotches that a limited number of rays leaves can be wider than blur.frag reaches. This moves towards
// the mean of each pair of opposite look-ups that lies in the pixel's plane and is not far off, which keeps slopes.

layout(location = 0) out vec4 shares_out;
#if TINTED
layout(location = 1) out vec4 tint_out;
#endif

void main() {
  const int kPairs = 12;
  const float kRadius = 14.0, kFaint = 0.07;
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float depth = receiver_depth(pixel);
  if (depth == 0.0) discard;
  vec3 centre = texelFetch(shares, pixel, 0).xyz;
  float tolerance = depth_step(depth);
  vec2 change = vec2(0.0), total = vec2(1.0);
  vec2 heading = vec2(1.0, 0.0);
  for (int i = 0; i < kPairs; ++i) {
    ivec2 offset = ivec2(heading * (kRadius * (float(i) + 2.0) / float(kPairs + 1)));
    ivec2 one = within_picture(pixel + offset), other = within_picture(pixel - offset);
    // Depth is linear across a plane.
    float bend = (0.5 * (receiver_depth(one) + receiver_depth(other)) - depth) / tolerance;
    vec2 difference = 0.5 * (texelFetch(shares, one, 0).xy + texelFetch(shares, other, 0).xy) - centre.xy;
    vec2 excess = difference * difference / (kFaint * kFaint);
    vec2 weight = max(1.0 - bend * bend, 0.0) / (1.0 + excess * excess);
    change += weight * difference;
    total += weight;
    heading = kGoldenTurn * heading;
  }
  shares_out = vec4(centre.xy + change / total, centre.z, 1.0);
#if TINTED
  tint_out = texelFetch(share_tints, pixel, 0);
#endif
}
