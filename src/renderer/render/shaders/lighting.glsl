// Lights and surroundings. Brightness is what white paper would return, so that 1 is white.

uniform samplerCube reflections;  // Each level is blurred for a greater roughness.
uniform sampler2D further_lights;  // Those that cast no shadow, a row for each.

Light further_light(int index) {
  return Light(texelFetch(further_lights, ivec2(0, index), 0), texelFetch(further_lights, ivec2(1, index), 0),
               texelFetch(further_lights, ivec2(2, index), 0), texelFetch(further_lights, ivec2(3, index), 0));
}

// What arrives at a point that faces a light, if nothing is in the way.
struct Beam {
  vec3 color;
  vec3 direction;  // Towards the light.
  float radius;    // Of the light, as an angle.
};

Beam beam_at(Light light, vec3 point) {
#if LOCAL_LIGHTS
  vec3 offset = towards(light.position, point);
  float squared = max(dot(offset, offset), 1e-30);
  float nearness = inversesqrt(squared);
  float reach = squared * light.color.w * light.color.w;
  float rim = clamp(dot(light.cone, vec4(offset * nearness, 1.0)), 0.0, 1.0);
  return Beam(light.color.rgb * (max(1.0 - reach * reach, 0.0) * rim * rim / squared), offset * nearness,
              min(light.extent.z * nearness, 0.7));
#else
  return Beam(light.color.rgb, light.position.xyz, min(light.extent.z, 0.7));
#endif
}

float shadow_mask(Receiver receiver) {
  vec3 to_light = unit(towards(lights[0].position, receiver.position));
  bool reached = dot(to_light, receiver.normal) > 0.0 && dot(lights[0].cone, vec4(to_light, 1.0)) > 0.0;
  return reached ? mean_of(visibility(0, receiver)) : 0.0;
}

// What a matt surface gathers from the surroundings: Ramamoorthi and Hanrahan, "An efficient representation for
// irradiance environment maps", 2001.
vec3 surroundings(vec3 normal) {
  vec3 n = in_room(normal);
  vec3 sum = harmonics[0].rgb + harmonics[1].rgb * n.x + harmonics[2].rgb * n.y + harmonics[3].rgb * n.z +
             harmonics[4].rgb * (n.x * n.y) + harmonics[5].rgb * (n.y * n.z) + harmonics[6].rgb * (n.z * n.x) +
             harmonics[7].rgb * (3.0 * n.y * n.y - 1.0) + harmonics[8].rgb * (n.x * n.x - n.z * n.z);
  return max(sum, 0.0);
}

// What a mirror of that roughness sees of them.
vec3 reflection(vec3 direction, float roughness) {
#if PLAIN
  return surroundings(direction);
#else
  // The inverse of roughness_of_level() in environment_maps.cpp.
  float level = float(REFLECTION_LEVELS - 1) * roughness * (1.6 - 0.6 * roughness);
  return textureLod(reflections, in_room(direction), level).rgb * levels.x;
#endif
}
