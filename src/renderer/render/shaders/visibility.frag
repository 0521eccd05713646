// For each pixel's receiver, the shares of the surroundings and of the first light that arrive.

uniform sampler2D receiver_normals;

layout(location = 0) out vec4 shares_out;
#if TINTED
layout(location = 1) out vec4 tint_out;
#endif

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float depth = receiver_depth(pixel);
  vec2 open = vec2(1.0);
  vec4 light = vec4(1.0);
  if (depth > 0.0) {
    vec3 point = point_at(gl_FragCoord.xy, distance_of_depth(depth));
    vec3 normal = unit(texelFetch(receiver_normals, pixel, 0).xyz * 2.0 - 1.0);
    Phase phase = phase_of_pixel();
#if OCCLUSION
    open = open_shares(point, normal, phase);
#endif
#if SHARED_LIGHT
    light = marched_visibility(0, receiver_at(point, normal), phase.tilt, phase.stride);
#endif
  }
  shares_out = vec4(open, light.a, 1.0);
#if TINTED
  tint_out = vec4(light.rgb, 1.0);
#endif
}
