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

bool receiver_is_opaque = true;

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
vec3 visibility(int light, Receiver receiver) { return vec3(1.0); }
#else

uniform sampler2DArrayShadow shadow_maps;
uniform sampler2DArray shadow_tints;  // The product of what translucent casters let through.

// Where a receiver lets light through itself, it would take on the tint of what lies behind it.
#define TAKES_TINT (TINTED && !GLASS)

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

vec3 compare(Lookup lookup, vec2 slope, vec2 offset) {
  float depth = max(plane_depth(lookup, slope, offset), 0.0);
  vec2 place = lookup.centre.xy + offset;
  vec3 lit = vec3(texture(shadow_maps, vec4(place, lookup.layer, depth)));
#if TAKES_TINT
  float in_front = texture(shadow_maps, vec4(place, lookup.layer + map_texel.w, depth));
  lit *= mix(textureLod(shadow_tints, vec3(place, lookup.layer), 0.0).rgb, vec3(1.0), receiver_is_opaque ? in_front : 1.0);
#endif
  return lit;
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
vec3 filtered(Lookup lookup, vec2 slope) { return compare(lookup, slope, vec2(0.0)); }

#elif SHADOWS == PCF4 || SHADOWS == PCF16
// Bunnell and Pellacini, "Shadow map antialiasing", GPU Gems, chapter 11. The sixteen positions fall into four sets.
vec3 quarter(Lookup lookup, vec2 slope, vec2 set) {
  return compare(lookup, slope, (set + vec2(-1.5, -1.5)) * map_texel.x) +
         compare(lookup, slope, (set + vec2(0.5, -1.5)) * map_texel.x) +
         compare(lookup, slope, (set + vec2(-1.5, 0.5)) * map_texel.x) +
         compare(lookup, slope, (set + vec2(0.5, 0.5)) * map_texel.x);
}

vec3 filtered(Lookup lookup, vec2 slope) {
#if SHADOWS == PCF4
  return quarter(lookup, slope, vec2(ivec2(gl_FragCoord.xy) & 1)) / 4.0;
#else
  vec3 sum = vec3(0.0);
  for (int set = 0; set < 4; ++set) sum += quarter(lookup, slope, vec2(set & 1, set >> 1));
  return sum / 16.0;
#endif
}

#elif SHADOWS == STOCHASTIC
// Reeves, Salesin and Cook, "Rendering antialiased shadows with depth maps", 1987: a jittered grid of unfiltered
// comparisons in the box around the pixel's footprint. A box of less than a texel would show the texels.
vec3 filtered(Lookup lookup, vec2 slope) {
  vec2 box = clamp(abs(lookup.tangent.xy) + abs(lookup.bitangent.xy), map_texel.x, 2.0 * map_texel.z * map_texel.x);
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 16; ++i) {
    sum += compare(lookup, slope, ((vec2(i & 3, i >> 2) + random_pair(i)) / 4.0 - 0.5) * box);
  }
  return sum / 16.0;
}

#else
// Fernando, "Percentage-closer soft shadows", 2005. Samples lie on a spiral that turns by the golden angle.
uniform sampler2DArray shadow_depths;

float caster_depth(Lookup lookup, vec2 offset, float twin) {
  return textureLod(shadow_depths, vec3(lookup.centre.xy + offset, lookup.layer + twin), 0.0).r;
}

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
    float caster = caster_depth(lookup, offset, 0.0);
#if TAKES_TINT
    caster = max(caster, caster_depth(lookup, offset, map_texel.w));
#endif
    float gap = caster - lookup.centre.z;
    if (caster > max(plane_depth(lookup, slope, offset), 0.0) && reach < 2.5 * gap) {
      sum += gap;
      count += 1.0;
    }
    direction = kGoldenTurn * direction;
  }
  return min(sum / max(count, 1.0), widest);
}

vec3 filtered(Lookup lookup, vec2 slope) {
  const int kSamples = 64;
  float angle = 6.2831853 * random_pair(0).x;
  vec2 direction = vec2(cos(angle), sin(angle));
  float gap = caster_gap(lookup, slope, direction);
  if (gap <= 0.0) return vec3(1.0);
  vec2 radii = max(lookup.spread.xy * gap, map_texel.x);
  vec3 sum = vec3(0.0);
  for (int i = 0; i < kSamples; ++i) {
    sum += compare(lookup, slope, direction * radii * sqrt((float(i) + 0.5) / float(kSamples)));
    direction = kGoldenTurn * direction;
  }
  return sum / float(kSamples);
}
#endif

// Also gives the slope of the receiver's plane in that layer.
Lookup find_layer(int light, Receiver receiver, out vec2 slope) {
  Lookup lookup = Lookup(vec3(0.0), -1.0, vec3(0.0), vec3(0.0), vec3(0.0));
#if SINGLE_LAYERS
  try_layer(light, receiver, lookup);
#else
  for (int i = int(lights[light].extent.x); i < int(lights[light].extent.y); ++i) try_layer(i, receiver, lookup);
#endif
  vec3 plane = cross(lookup.tangent, lookup.bitangent);
  slope = abs(plane.z) > 1e-36 ? -plane.xy / plane.z : vec2(0.0);
  // The polygon offset allows for the steeper of the two slopes; this is for the other.
  lookup.centre.z += 0.6 * min(abs(slope.x), abs(slope.y)) * map_texel.x;
  return lookup;
}

// The share of a light that reaches a receiver which faces it.
vec3 visibility(int light, Receiver receiver) {
  vec2 slope;
  Lookup lookup = find_layer(light, receiver, slope);
  return lookup.layer < 0.0 ? vec3(1.0) : filtered(lookup, slope);
}

#if SHARED_LIGHT
// A soft shadow for a pixel that shares the work with its neighbours. It follows a few rays to the light, each in
// stretches that grow longer. A ray is blocked if the map, where a stretch crosses it, holds a caster about as far away
// as that stretch. Unlike one width of filter for the whole pixel, this keeps near and far casters apart.
// Returns the tint, and in alpha the share that opaque casters leave.
vec4 marched_visibility(int light, Receiver receiver, vec2 tilt, float stride) {
  const int kRays = SUBJECT == GROUND_SHARES ? 10 : 4, kStretches = 5;
  const float kGrowth = 2.2, kOverlap = 1.7;
  vec2 slope;
  Lookup lookup = find_layer(light, receiver, slope);
  if (lookup.layer < 0.0) return vec4(1.0);
  float widest = min(1.0 - lookup.centre.z, lookup.spread.z);
  vec4 sum = vec4(0.0);
  for (int ray = 0; ray < kRays; ++ray) {
    // Each ray has a ring of the light's disc to itself.
    vec2 lean = lookup.spread.xy * tilt * sqrt((float(ray) / dot(tilt, tilt) + 1.0) / float(kRays));
    float middle = widest * (0.4 + 0.45 * fract(stride + 0.382 * float(ray)));
    vec4 passed = vec4(1.0);
    for (int i = 0; i < kStretches; ++i) {
      vec2 offset = lean * middle;
      float least = max(i == kStretches - 1 ? 0.0 : middle / sqrt(kGrowth), dot(slope, offset));
      least = max(lookup.centre.z + least, 0.0);
      float most = i == 0 ? 2.0 : lookup.centre.z + middle * (sqrt(kGrowth) * kOverlap);
      float caster = caster_depth(lookup, offset, 0.0);
      if (caster > least && caster < most) passed.a = 0.0;
#if TINTED
      caster = caster_depth(lookup, offset, map_texel.w);
      if (caster > least && caster < most) passed.rgb = textureLod(shadow_tints, vec3(lookup.centre.xy + offset, lookup.layer), 0.0).rgb;
#endif
      middle /= kGrowth;
    }
    sum += passed;
    tilt = kGoldenTurn * tilt;
  }
  return sum / float(kRays);
}
#endif
#endif
