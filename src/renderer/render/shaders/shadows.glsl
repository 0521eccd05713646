// Shadow look-ups. Depth is reversed: a greater value is nearer to the light.
//
// No bias depends on the scene's scale; all are measured in texels. A caster recedes by its own slope (the polygon
// offset), which covers the four texels of one comparison. A comparison away from the filter's centre follows the
// receiver's plane, but only towards the light, so that a valley does not shadow itself.

struct Receiver {
  vec3 position;
  vec3 normal;
  vec3 tangent;  // Two directions in its plane. For stochastic shadows, the steps to the next pixels.
  vec3 bitangent;
};

// Call it outside any branch.
Receiver receiver_at(vec3 point, vec3 normal) {
#if SHADOWS == STOCHASTIC
  return Receiver(point, normal, dFdx(point), dFdy(point));
#else
  vec3 tangent = abs(normal.z) < 0.7 ? vec3(-normal.y, normal.x, 0.0) : vec3(0.0, -normal.z, normal.y);
  return Receiver(point, normal, tangent, cross(normal, tangent));
#endif
}

#if SHADOWS == OFF
float visibility(int light, Receiver receiver) { return 1.0; }
#else

uniform sampler2DArrayShadow shadow_maps;

// A receiver as one layer sees it.
struct Lookup {
  vec3 centre;
  float layer;  // Negative if none holds it.
  vec3 tangent;
  vec3 bitangent;
  vec3 spread;  // A penumbra's radii for a unit gap in depth, and the widest gap.
};

void try_layer(int index, Receiver receiver, inout Lookup lookup) {
  mat4 to_map = layers[index].to_map;
  vec4 sizes = layers[index].sizes;
  vec4 clip = to_map * vec4(receiver.position, 1.0);
  clip += to_map * vec4(receiver.normal, 0.0) * (0.4 * sizes.z * clip.w + map_texel.y);
  float inverse_w = 1.0 / clip.w;
  vec3 centre = clip.xyz * inverse_w;
  if (clip.w > 0.0 && all(lessThanEqual(abs(centre.xy - 0.5), 0.5 - sizes.xy))) {
    vec4 tangent = to_map * vec4(receiver.tangent, 0.0);
    vec4 bitangent = to_map * vec4(receiver.bitangent, 0.0);
    vec4 spread = layers[index].spread;
    lookup = Lookup(centre, float(index), (tangent.xyz - centre * tangent.w) * inverse_w,
                    (bitangent.xyz - centre * bitangent.w) * inverse_w,
                    vec3(spread.x, spread.y + spread.z * inverse_w, spread.w));
  }
}

// The receiver's depth at an offset from the centre.
float plane_depth(Lookup lookup, vec2 slope, vec2 offset) { return lookup.centre.z + max(dot(slope, offset), 0.0); }

float compare(Lookup lookup, vec2 slope, vec2 offset) {
  float depth = max(plane_depth(lookup, slope, offset), 0.0);
  return texture(shadow_maps, vec4(lookup.centre.xy + offset, lookup.layer, depth));
}

#if SHADOWS == STOCHASTIC || SHADOWS == SOFT
// Two numbers from 0 to 1 that depend on the pixel and the index alone.
vec2 random_pair(int index) {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  uint bits = (pixel.x + (pixel.y << 14u)) * 0x9e3779b1u + uint(index) * 0x632be5abu;
  bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
  bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
  bits ^= bits >> 16u;
  return vec2(bits & 0xffffu, bits >> 16u) / 65536.0;
}
#endif

#if SHADOWS == HARD || SHADOWS == PCF1
float filtered(Lookup lookup, vec2 slope) { return compare(lookup, slope, vec2(0.0)); }

#elif SHADOWS == PCF4 || SHADOWS == PCF16
// Bunnell and Pellacini, "Shadow map antialiasing", GPU Gems, chapter 11. The sixteen positions fall into four sets.
float quarter(Lookup lookup, vec2 slope, vec2 set) {
  return compare(lookup, slope, (set + vec2(-1.5, -1.5)) * map_texel.x) +
         compare(lookup, slope, (set + vec2(0.5, -1.5)) * map_texel.x) +
         compare(lookup, slope, (set + vec2(-1.5, 0.5)) * map_texel.x) +
         compare(lookup, slope, (set + vec2(0.5, 0.5)) * map_texel.x);
}

float filtered(Lookup lookup, vec2 slope) {
#if SHADOWS == PCF4
  return quarter(lookup, slope, vec2(ivec2(gl_FragCoord.xy) & 1)) / 4.0;
#else
  float sum = 0.0;
  for (int set = 0; set < 4; ++set) sum += quarter(lookup, slope, vec2(set & 1, set >> 1));
  return sum / 16.0;
#endif
}

#elif SHADOWS == STOCHASTIC
// Reeves, Salesin and Cook, "Rendering antialiased shadows with depth maps", 1987: a jittered grid of unfiltered
// comparisons in the box around the pixel's footprint. A box of less than a texel would show the texels.
float filtered(Lookup lookup, vec2 slope) {
  vec2 box = clamp(abs(lookup.tangent.xy) + abs(lookup.bitangent.xy), map_texel.x, 2.0 * map_texel.z * map_texel.x);
  float sum = 0.0;
  for (int i = 0; i < 16; ++i) {
    sum += compare(lookup, slope, ((vec2(i & 3, i >> 2) + random_pair(i)) / 4.0 - 0.5) * box);
  }
  return sum / 16.0;
}

#else
// Fernando, "Percentage-closer soft shadows", 2005. Samples lie on a spiral that turns by the golden angle.
uniform sampler2DArray shadow_depths;

const mat2 kGoldenTurn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// The mean gap in depth to the casters that could hide a part of the light; 0 if there are none.
float caster_gap(Lookup lookup, vec2 slope, vec2 direction) {
  const int kSamples = 40;
  float widest = min(1.0 - lookup.centre.z, lookup.spread.z);
  float sum = 0.0;
  float count = 0.0;
  for (int i = 0; i < kSamples; ++i) {
    // Crowded at the centre, where thin casters and near ones are found.
    float share = float(i) / float(kSamples - 1);
    float reach = widest * share * share;
    vec2 offset = direction * lookup.spread.xy * reach;
    float caster = textureLod(shadow_depths, vec3(lookup.centre.xy + offset, lookup.layer), 0.0).r;
    float gap = caster - lookup.centre.z;
    if (caster > max(plane_depth(lookup, slope, offset), 0.0) && reach < 2.5 * gap) {
      sum += gap;
      count += 1.0;
    }
    direction = kGoldenTurn * direction;
  }
  return min(sum / max(count, 1.0), widest);
}

float filtered(Lookup lookup, vec2 slope) {
  const int kSamples = 64;
  float angle = 6.2831853 * random_pair(0).x;
  vec2 direction = vec2(cos(angle), sin(angle));
  float gap = caster_gap(lookup, slope, direction);
  if (gap <= 0.0) return 1.0;
  vec2 radii = max(lookup.spread.xy * gap, map_texel.x);
  float sum = 0.0;
  for (int i = 0; i < kSamples; ++i) {
    sum += compare(lookup, slope, direction * radii * sqrt((float(i) + 0.5) / float(kSamples)));
    direction = kGoldenTurn * direction;
  }
  return sum / float(kSamples);
}
#endif

// The share of a light that reaches a receiver which faces it.
float visibility(int light, Receiver receiver) {
  Lookup lookup = Lookup(vec3(0.0), -1.0, vec3(0.0), vec3(0.0), vec3(0.0));
#if SINGLE_LAYERS
  try_layer(light, receiver, lookup);
#else
  for (int i = lights[light].layers.x; i < lights[light].layers.y; ++i) try_layer(i, receiver, lookup);
#endif
  if (lookup.layer < 0.0) return 1.0;

  vec3 plane = cross(lookup.tangent, lookup.bitangent);
  vec2 slope = abs(plane.z) > 1e-36 ? -plane.xy / plane.z : vec2(0.0);
  // The polygon offset allows for the steeper of the two slopes; this is for the other.
  lookup.centre.z += 0.6 * min(abs(slope.x), abs(slope.y)) * map_texel.x;
  return filtered(lookup, slope);
}
#endif
