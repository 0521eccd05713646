// Lights, surroundings, and glTF's metal-and-roughness material. A light of 1 makes white paper white.

struct Surface {
  vec3 color;
  vec3 normal;
  float metallic;
  float roughness;
  float unoccluded;  // To the surroundings.
};

// What arrives at a point that faces the light, if nothing is in the way.
vec3 light_at(int index, vec3 point, out vec3 direction) {
#if LOCAL_LIGHTS
  vec3 offset = towards(lights[index].position, point);
  direction = unit(offset);
  float squared = max(dot(offset, offset), 1e-30);
  float reach = squared * lights[index].color.w * lights[index].color.w;
  float rim = clamp(dot(lights[index].cone, vec4(direction, 1.0)), 0.0, 1.0);
  return lights[index].color.rgb * (max(1.0 - reach * reach, 0.0) * rim * rim / squared);
#else
  direction = lights[index].position.xyz;
  return lights[index].color.rgb;
#endif
}

float shadow_mask(Receiver receiver) {
  vec3 to_light = unit(towards(lights[0].position, receiver.position));
  bool reached = dot(to_light, receiver.normal) > 0.0 && dot(lights[0].cone, vec4(to_light, 1.0)) > 0.0;
  return reached ? visibility(0, receiver) : 0.0;
}

// The surroundings are a studio with a cool ceiling, a dim warm floor and one bright side.
// This is what a matt surface gathers from them.
vec3 surroundings(vec3 normal) {
  vec3 room = mix(vec3(0.17, 0.155, 0.14), vec3(0.36, 0.38, 0.42), 0.5 + 0.5 * dot(normal, ground.xyz));
  return (room + 0.2 * max(dot(normal, fill.xyz), 0.0)) * fill.w;
}

// What a mirror sees of them; a rough one sees a blur.
vec3 reflection(vec3 direction, float roughness) {
  float blur = 0.1 + roughness;
  float ceiling = smoothstep(-blur, blur, dot(direction, ground.xyz));
  float window = smoothstep(0.8 - blur, 0.9 + 0.3 * blur, dot(direction, fill.xyz));
  return (mix(vec3(0.24, 0.22, 0.2), vec3(0.7, 0.73, 0.78), ceiling) + 0.7 * window) * fill.w;
}

float schlick_weight(float cosine) {
  float rest = 1.0 - cosine;
  return rest * rest * rest * rest * rest;
}

void shade(Receiver receiver, Surface surface, out vec3 diffuse, out vec3 specular) {
  vec3 to_eye = unit(towards(eye, receiver.position));
  float facing_eye = clamp(dot(surface.normal, to_eye), 1e-3, 1.0);
  float roughness = clamp(surface.roughness, 0.08, 1.0);
  float alpha = roughness * roughness;
  vec3 head_on = mix(vec3(0.04), surface.color, surface.metallic);

  vec3 mirrored = mix(head_on, max(head_on, 1.0 - roughness), schlick_weight(facing_eye));
  specular = mirrored * reflection(reflect(-to_eye, surface.normal), roughness) * surface.unoccluded;
  vec3 gathered = surroundings(surface.normal) * surface.unoccluded;
  for (int i = 0; i < LIGHT_COUNT; ++i) {
    vec3 to_light;
    vec3 arriving = light_at(i, receiver.position, to_light);
    float facing_light = max(dot(surface.normal, to_light), 0.0);
    float lit = 0.0;
    if (facing_light > 0.0 && dot(receiver.normal, to_light) > 0.0) lit = visibility(i, receiver);
    arriving *= facing_light * lit;
    gathered += arriving;

    // The GGX distribution, with Hammon's approximation of Smith's masking.
    vec3 halfway = unit(to_light + to_eye);
    float aligned = dot(surface.normal, halfway);
    float lobe = alpha / max(aligned * aligned * (alpha * alpha - 1.0) + 1.0, 1e-5);
    float masking = 0.5 / mix(2.0 * facing_light * facing_eye, facing_light + facing_eye, alpha);
    vec3 fresnel = mix(head_on, vec3(1.0), schlick_weight(clamp(dot(halfway, to_eye), 0.0, 1.0)));
    specular += arriving * fresnel * (lobe * lobe * masking);
  }
  diffuse = gathered * surface.color * (0.96 - 0.96 * surface.metallic);
}

#if LINEAR_COLOR
vec3 compress_highlights(vec3 color) { return color; }
vec3 encode(vec3 color) { return color; }
#else
// Leaves values up to the knee as they are, and brings all above it smoothly below 1.
vec3 compress_highlights(vec3 color) {
  const float kKnee = 0.75;
  vec3 excess = max(color - kKnee, 0.0);
  return min(color, kKnee) + excess * (1.0 - kKnee) / (excess + 1.0 - kKnee);
}

// To sRGB.
vec3 encode(vec3 color) {
  color = clamp(color, 0.0, 1.0);
  vec3 curve = 1.055 * pow(max(color, 0.003), vec3(1.0 / 2.4)) - 0.055;
  return mix(curve, color * 12.92, lessThan(color, vec3(0.0031308)));
}
#endif
