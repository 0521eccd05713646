// Follows each pixel's ray to the ground, and darkens the background by the light that is blocked there.

out vec4 color_out;

void main() {
  vec2 across = gl_FragCoord.xy * lens.xy + lens.zw;
  vec3 origin = vec3(across * (1.0 - eye.w), 0.0);
  vec3 direction = vec3(across * eye.w, -1.0);
  float height = dot(ground, vec4(origin, 1.0));
  float descent = -dot(ground.xyz, direction);
  bool hit = height > 0.0 && descent > 1e-6;
  Receiver receiver = receiver_at(origin + direction * (height / max(descent, 1e-6)), ground.xyz);

#if PASS_KIND == FOR_SHADOW_MASK
  color_out = vec4(hit ? shadow_mask(receiver) : 1.0);
#else
  float total = dot(surroundings(ground.xyz), vec3(1.0)) + 1e-6;
  float blocked = 0.0;
  for (int i = 0; i < LIGHT_COUNT; ++i) {
    vec3 to_light;
    float arriving = dot(light_at(i, receiver.position, to_light), vec3(1.0)) * max(dot(to_light, ground.xyz), 0.0);
    total += arriving;
    if (hit && arriving > 0.0) blocked += arriving * (1.0 - visibility(i, receiver));
  }
  float kept = blocked > 0.0 ? encode(vec3(1.0 - blocked / total)).r : 1.0;
  color_out = background * kept + vec4(0.0, 0.0, 0.0, 1.0 - kept);
#endif
}
