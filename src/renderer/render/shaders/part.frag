// The fragments of a part, for every kind of pass but colour.

uniform uvec2 identity;  // The id, and 1 + the part's index.

#if TRANSLUCENT
// The share of light that goes straight through. A solid has two faces, so each stands for half of its thickness.
vec3 passing(vec4 base) {
  vec3 transmitted = base.rgb * (transmission() * (1.0 - metalness())) * exp(-0.5 * kAbsorption * thickness());
  return mix(vec3(1.0), clamp(transmitted, 0.0, 1.0), coverage(base));
}
#else
vec3 passing(vec4 base) { return vec3(0.0); }
#endif

#if PASS_KIND == FOR_IDS_AND_NORMALS
layout(location = 0) out uint id_out;
layout(location = 1) out vec4 normal_out;
#if ALBEDO
layout(location = 2) out vec4 albedo_out;  // Linear, into an sRGB target.
#endif

void write_outputs(vec4 base) {
  id_out = identity.x;
#if ALBEDO
  albedo_out = base;
#endif
#if NORMALS
  normal_out = view_to_world * vec4(smooth_normal(), 0.0);
#else
  normal_out = vec4(0.0);
#endif
}

#elif PASS_KIND == FOR_NEAREST_SURFACE || PASS_KIND == FOR_SECOND_SURFACE
uniform usampler2D nearest_surface;
out uvec4 surface_out;

void write_outputs(vec4 base) {
  surface_out = uvec4(identity.y, uint(gl_PrimitiveID), floatBitsToUint(fwidth(position.z)), 0u);
#if PASS_KIND == FOR_SECOND_SURFACE
  if (texelFetch(nearest_surface, ivec2(gl_FragCoord.xy), 0).xy == surface_out.xy) discard;
#endif
}

#elif PASS_KIND == FOR_SHADOW_MASK
out vec4 mask_out;

void write_outputs(vec4 base) {
#if SURFACE
  // The triangle's own normal, so that the mask says what a ray would.
  vec3 normal = unit(cross(unit(dFdx(position)), unit(dFdy(position))));
  mask_out = vec4(shadow_mask(receiver_at(position, dot(normal, towards(eye, position)) < 0.0 ? -normal : normal)));
#else
  mask_out = vec4(1.0);
#endif
}

#elif PASS_KIND == FOR_OCCLUSION
out vec4 share_out;

void write_outputs(vec4 base) {
  Shares arrived = shares_at(depth_of_distance(-position.z));
  share_out = vec4(arrived.found || TRANSLUCENT == 0 ? arrived.surroundings : 1.0);
}

#elif PASS_KIND == FOR_SHADOW_MAP && TRANSLUCENT
void write_outputs(vec4 base) {
  if (brightest(passing(base)) > kLeastPassing) discard;
}

#elif PASS_KIND == FOR_SHADOW_TINT
out vec4 tint_out;

void write_outputs(vec4 base) {
  vec3 passed = passing(base);
  if (brightest(passed) <= kLeastPassing || coverage(base) < kLeastPassing) discard;
#if GLASS && NORMALS
  // Glass reflects what grazes it, and a solid also bends that aside. So even clear glass has a dark outline.
  float facing = abs(unit(vertex_normal).z);
  float bent = kThickness > 0.0 ? 0.7 * (1.0 - facing) * min(2.0 * kIor - 2.0, 1.0) : 0.0;
  passed *= 1.0 - max(mix(min(kReflectance, 0.2), 1.0, schlick_weight(facing)), bent) * coverage(base);
#endif
  tint_out = vec4(passed, 1.0);
}

#elif PASS_KIND == FOR_RECEIVERS
out vec4 normal_out;

void write_outputs(vec4 base) {
  normal_out = vec4(smooth_normal() * 0.5 + 0.5, 1.0);
#if TRANSLUCENT
  if (coverage(base) * (1.0 - transmission() * (1.0 - metalness())) < 0.85) discard;
#endif
}

#else
void write_outputs(vec4 base) {}
#endif

void main() {
  vec4 base = base_color();
  write_outputs(base);
  finish_fragment(base);
}
