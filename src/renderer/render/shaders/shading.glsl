// The light that a surface sends to the eye. Each lobe is pi times the BRDF, so that a matt white one is 1.

// GGX with height-correlated masking, and the cosine for Fresnel's term. A light with a size shines from its point that
// is nearest to the mirrored ray (Karis, 2013), and is dimmed by as much as that widens the lobe.
vec2 gloss(vec3 normal, vec3 to_eye, float roughness, Beam beam) {
  float alpha = roughness * roughness, squared = alpha * alpha;
  float radius = beam.radius * (1.0 - alpha);
  float facing_eye = dot(normal, to_eye);
  vec3 miss = normal * (2.0 * facing_eye) - to_eye - beam.direction;
  vec3 halfway = unit(to_eye + unit(beam.direction + miss * min(radius * inversesqrt(dot(miss, miss) + 1e-12), 1.0)));
  float facing_light = max(dot(normal, beam.direction), 0.0);
  facing_eye = max(facing_eye, 1e-3);
  vec3 off_axis = cross(normal, halfway);
  float spread = dot(off_axis, off_axis) * (1.0 - squared) + squared;
  float masking = facing_light * sqrt(mix(facing_eye * facing_eye, 1.0, squared)) +
                  facing_eye * sqrt(mix(facing_light * facing_light, 1.0, squared));
  float widened = squared + radius * (0.25 * kPi * alpha + 0.25 * radius);
  return vec2(0.5 * square(squared / spread) * facing_light / (masking * widened), clamp(dot(halfway, to_eye), 0.0, 1.0));
}

#if ANISOTROPY
// The same for a lobe that is wider along the grain. A light's size widens it evenly.
vec2 brushed_gloss(Surface surface, Beam beam) {
  float alpha = square(surface.roughness);
  vec2 alphas = vec2(mix(alpha, 1.0, square(surface.anisotropy)), alpha);
  alphas = sqrt(alphas * alphas + square(0.35 * beam.radius));
  mat3 axes = mat3(surface.grain, cross(surface.normal, surface.grain), surface.normal);
  vec3 halfway = unit(surface.to_eye + beam.direction);
  vec3 slope = halfway * axes / vec3(alphas, 1.0);
  vec3 to_light = beam.direction * axes * vec3(alphas, 1.0), to_eye = surface.to_eye * axes * vec3(alphas, 1.0);
  float facing_light = max(to_light.z, 0.0);
  float masking = facing_light * length(to_eye) + surface.facing_eye * length(to_light);
  return vec2(0.5 * facing_light / max(alphas.x * alphas.y * square(dot(slope, slope)) * masking, 1e-9),
              clamp(dot(halfway, surface.to_eye), 0.0, 1.0));
}
#endif

#if SHEEN
// Estevez and Kulla, "Production friendly microfacet sheen BRDF", 2017, with the masking of Neubelt and Pettineo.
// reflectance_table.cpp sums the same.
float sheen_lobe(Surface surface, vec3 to_light, float facing_light) {
  float sharpness = 1.0 / square(surface.sheen_roughness);
  float aligned = dot(surface.normal, unit(surface.to_eye + to_light));
  float fibres = (1.0 + 0.5 * sharpness) * pow(max(1.0 - aligned * aligned, 1e-6), 0.5 * sharpness);
  return fibres * facing_light / (4.0 * mix(facing_light, 1.0, surface.facing_eye));
}
#endif

// What each layer returns, before those above it have taken their share.
struct Returned {
  vec3 base;
  vec3 sheen;
  vec3 coat;
};

void add_beam(Surface surface, Beam beam, inout Returned returned) {
  float facing = dot(surface.normal, beam.direction);
#if ANISOTROPY
  vec2 lobe = brushed_gloss(surface, beam);
#else
  vec2 lobe = gloss(surface.normal, surface.to_eye, surface.roughness, beam);
#endif
  returned.base += beam.color * (surface.scattered * max(facing, 0.0) + mix(surface.head_on, surface.grazing, schlick_weight(lobe.y)) * lobe.x);
#if SHEEN
  returned.sheen += beam.color * sheen_lobe(surface, beam.direction, max(facing, 0.0));
#endif
#if CLEARCOAT
  lobe = gloss(surface.coat_normal, surface.to_eye, surface.coat_roughness, beam);
  returned.coat += beam.color * (surface.coat * mix(0.04, 1.0, schlick_weight(lobe.y)) * lobe.x);
#endif
}

// A rough lobe leans from the mirrored ray towards the normal.
vec3 lobe_axis(vec3 normal, vec3 to_eye, float roughness) {
  return unit(mix(reflect(-to_eye, normal), normal, square(roughness) * (1.5 - 0.5 * roughness)));
}

Returned from_surroundings(Surface surface, Shares arrived) {
  float open = max(min(arrived.surroundings, surface.unoccluded), 0.02);
  float open_mirror = mix(min(arrived.reflection, min(1.5 * surface.unoccluded, 1.0)), open, surface.roughness);
  // What hides the surroundings is taken to be like this surface, and as much hidden (Stewart and Langer, 1997). So a
  // white thing in even light stays unseen. Colour and uneven light deepen the shade.
  vec3 albedo = min(surface.scattered + surface.mirrored + surface.transmitted, 1.0);
  vec3 bounce = albedo * (mean_of(albedo) * levels.w);
  vec3 gathered = surroundings(surface.normal);
  vec3 neighbours = gathered * bounce * open / (1.0 - bounce * (1.0 - open));
  gathered = mix(neighbours, gathered, open);

  vec3 normal = surface.normal;
#if ANISOTROPY
  // The facets that face the eye best lie along the grain.
  vec3 across = cross(normal, surface.grain);
  vec3 bent = unit(surface.to_eye - across * dot(across, surface.to_eye));
  normal = unit(mix(bent, normal, square(square(1.0 - surface.anisotropy * (1.0 - surface.roughness)))));
#endif
  vec3 mirrored = reflection(lobe_axis(normal, surface.to_eye, surface.roughness), surface.roughness);
  Returned returned = Returned(surface.scattered * gathered + surface.mirrored * mix(neighbours, mirrored, open_mirror), vec3(0.0), vec3(0.0));
#if SHEEN
  returned.sheen = gathered * surface.sheen_share;
#endif
#if CLEARCOAT
  mirrored = reflection(lobe_axis(surface.coat_normal, surface.to_eye, surface.coat_roughness), surface.coat_roughness);
  returned.coat = surface.coat_share * mix(neighbours, mirrored, open_mirror);
#endif
  return returned;
}

// All but what comes through from behind. The layers above the base also dim `surface.transmitted`.
vec3 shade(inout Surface surface, Receiver receiver) {
  Shares arrived = shares_at(depth_of_distance(-position.z));
  // Only what hides nearly all behind it has shares of its own.
  bool has_shares = SURFACE == 1 && (TRANSLUCENT == 0 || arrived.found);
  if (!has_shares) arrived.surroundings = arrived.reflection = 1.0;
  Returned returned = from_surroundings(surface, arrived);

  for (int i = 0; i < LIGHT_COUNT; ++i) {
    Beam beam = beam_at(lights[i], position);
    float facing = dot(receiver.normal, beam.direction);
    if (facing > 0.0 && brightest(beam.color) > 0.0) {
      if (SHARED_LIGHT == 1 && i == 0 && has_shares) {
        beam.color *= arrived.first_light;
      } else {
        beam.color *= visibility(i, receiver);
      }
      // Bumps would otherwise stay lit up to a hard line.
      if (NORMAL_MAP != 0) beam.color *= min(8.0 * facing, 1.0);
      add_beam(surface, beam, returned);
    }
  }
#if FURTHER_LIGHTS
  for (int i = 0; i < int(levels.z); ++i) {
    Beam beam = beam_at(further_light(i), position);
    if (dot(receiver.normal, beam.direction) > 0.0 && brightest(beam.color) > 0.0) add_beam(surface, beam, returned);
  }
#endif

  vec3 color = returned.base;
#if SHEEN
  float under_sheen = 1.0 - brightest(surface.sheen) * surface.sheen_share;
  color = color * under_sheen + surface.sheen * returned.sheen;
  surface.transmitted *= under_sheen;
#endif
  color += surface.emitted;
#if CLEARCOAT
  color = color * (1.0 - surface.coat_share) + returned.coat;
  surface.transmitted *= 1.0 - surface.coat_share;
#endif
  return color;
}

#if GLASS == REFRACTING
uniform sampler2D backdrop;  // The picture so far, with mipmaps.

// 1 where a solid is as round as it is thick, like a ball, and 0 for a slab or a thin wall.
float roundness(vec3 normal) {
  vec2 turn = vec2(length(dFdx(normal)), length(dFdy(normal)));
  vec2 steps = vec2(length(dFdx(position)), length(dFdy(position))) + 1e-30;
  return min(thickness() * length(turn / steps), 1.0);
}

// What is seen through the surface: the picture, where the bent ray leaves the solid. Towards the rim of a round solid
// the ray is bent as much again on its way out, and meets the surroundings instead.
vec4 seen_through(Surface surface, vec3 mesh_normal) {
  vec3 inside = unit(refract(-surface.to_eye, surface.normal, 1.0 / kIor));
  vec3 exit = position + inside * thickness();
  vec2 size = vec2(textureSize(backdrop, 0));
  vec2 pixel = kThickness > 0.0 ? pixel_of(exit) : gl_FragCoord.xy;
  // A facet bends light less, the nearer the index of refraction is to 1.
  float blur = 0.16 * size.y * square(material_roughness()) * clamp(2.0 * kIor - 2.0, 0.0, 1.0);
  float level = log2(max(blur, 1.0));
  vec2 arm = vec2(0.7, 0.25) * max(blur - 0.5, 0.0);
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 4; ++i) {
    sum += textureLod(backdrop, (pixel + arm) / size, level);
    arm = vec2(-arm.y, arm.x);
  }
  vec3 onwards = reflect(surface.to_eye, inside);
  float strayed = roundness(mesh_normal) * (1.0 - smoothstep(0.7, 0.95, -dot(onwards, surface.to_eye)));
  return mix(sum / 4.0, vec4(tone_mapped(reflection(onwards, surface.roughness)), 1.0), strayed);
}
#endif
