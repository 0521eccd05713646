// What reaches the ground, also where the model hides it: of the first light, and in alpha of the surroundings.

out vec4 shares_out;

void main() {
  float away = ground_distance(gl_FragCoord.xy);
  shares_out = vec4(1.0);
  if (away >= 0.0) {
    vec3 point = point_at(gl_FragCoord.xy, away);
    Phase phase = phase_of_pixel();
#if OCCLUSION
    vec3 in_dome = in_room(point - dome.xyz) * dome.w;
    if (length(in_dome) < 1.0 + dome_sizes.z) shares_out.a = mix(1.0, open_to_ground(in_dome, phase), trust_in_dome(in_dome));
#endif
#if SHARED_LIGHT
    vec4 light = marched_visibility(0, receiver_at(point, ground.xyz), phase.tilt, phase.stride);
    shares_out.rgb = light.rgb * light.a;
#endif
  }
}
