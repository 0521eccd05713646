// The fragments of a part, for every kind of pass.

#if NEEDS_POSITION
in vec3 position;
#endif
#if NORMALS
in vec3 vertex_normal;
#endif
#if TANGENTS
in vec4 vertex_tangent;
#endif
#if COLORS
in vec4 vertex_color;
#endif

// Base colour; emission and the least alpha that is drawn; metalness, roughness, transmission and whether alpha blends.
uniform vec4 material[3];
uniform uvec2 identity;  // The id, and 1 + the part's index.

#if TEXTURED
in vec4 uvs;
uniform vec4 uv_transforms[2 * MAP_COUNT];  // Two rows for each map. The first one's w is the map's strength.
uniform sampler2D base_color_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map, transmission_map;
uniform sampler2D opacity_map;

vec2 map_uv(int role, int set) {
  vec3 uv = vec3(set == 1 ? uvs.xy : uvs.zw, 1.0);
  return vec2(dot(uv_transforms[2 * role].xyz, uv), dot(uv_transforms[2 * role + 1].xyz, uv));
}
#endif

vec4 base_color() {
  vec4 color = material[0];
#if COLORS
  color *= vertex_color;
#endif
#if BASE_COLOR_MAP
  color *= texture(base_color_map, map_uv(0, BASE_COLOR_MAP));
#endif
#if OPACITY_MAP
  color.a *= texture(opacity_map, map_uv(6, OPACITY_MAP)).a;
#endif
  return color;
}

#if NORMALS
// On the side that is seen.
vec3 smooth_normal() {
#if SURFACE
  bool front = gl_FrontFacing;
#else
  bool front = dot(vertex_normal, towards(eye, position)) >= 0.0;
#endif
  return unit(front ? vertex_normal : -vertex_normal);
}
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

#elif PASS_KIND == FOR_COLOR && UNLIT
out vec4 color_out;

void write_outputs(vec4 base) {
  float alpha = BLENDED == 1 && material[2].w > 0.0 ? base.a : 1.0;
  color_out = vec4(encode(base.rgb), 1.0) * alpha;
}

#elif PASS_KIND == FOR_COLOR
out vec4 color_out;

#if NORMAL_MAP
// Tangents that the mesh lacks follow from how position and coordinates change between pixels. The map's +Y is towards
// smaller v. From behind, all three axes are reversed.
vec3 mapped_normal(vec3 normal) {
  vec2 uv = map_uv(2, NORMAL_MAP);
#if TANGENTS
  vec3 tangent = unit(vertex_tangent.xyz - normal * dot(vertex_tangent.xyz, normal));
  vec3 along_u = gl_FrontFacing ? tangent : -tangent;
  vec3 along_v = cross(tangent, normal) * (vertex_tangent.w < 0.0 ? -1.0 : 1.0);
#else
  vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
  vec3 step_x = dFdx(position), step_y = dFdy(position);
  float side = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x) * (gl_FrontFacing ? 1.0 : -1.0);
  vec3 along_u = unit(step_x * uv_y.y - step_y * uv_x.y) * side;
  vec3 along_v = unit(step_y * uv_x.x - step_x * uv_y.x) * side;
#endif
  vec3 local = texture(normal_map, uv).xyz * 2.0 - 1.0;
  vec3 tilt = (local.x * along_u - local.y * along_v) * uv_transforms[4].w;
  return unit(tilt + normal * (local.z - dot(tilt, normal)));
}
#endif

void write_outputs(vec4 base) {
  vec3 normal = smooth_normal();
  Receiver receiver = receiver_at(position, normal);
  Surface surface = Surface(base.rgb, normal, material[2].x, material[2].y, 1.0);
  vec3 emitted = material[1].rgb;
  float transmission = BLENDED == 1 ? material[2].z : 0.0;
#if METALLIC_ROUGHNESS_MAP
  vec4 factors = texture(metallic_roughness_map, map_uv(1, METALLIC_ROUGHNESS_MAP));
  surface.metallic *= factors.b;
  surface.roughness *= factors.g;
#endif
#if NORMAL_MAP
  surface.normal = mapped_normal(normal);
#endif
#if OCCLUSION_MAP
  surface.unoccluded = mix(1.0, texture(occlusion_map, map_uv(3, OCCLUSION_MAP)).r, uv_transforms[6].w);
#endif
#if EMISSIVE_MAP
  emitted *= texture(emissive_map, map_uv(4, EMISSIVE_MAP)).rgb;
#endif
#if TRANSMISSION_MAP
  transmission *= texture(transmission_map, map_uv(5, TRANSMISSION_MAP)).r;
#endif

  vec3 diffuse, specular;
  shade(receiver, surface, diffuse, specular);
#if BLENDED
  // Glass is drawn as a veil: the darker its tint and the brighter its reflection, the more it hides.
  float clear = 0.9 * transmission * (1.0 - surface.metallic) * dot(base.rgb, vec3(1.0 / 3.0));
  float cover = min(1.0 - clear + clear * max(specular.r, max(specular.g, specular.b)), 1.0);
  vec3 color = (diffuse * (1.0 - clear) + specular + emitted) / cover;
  color_out = vec4(encode(compress_highlights(color)), 1.0) * cover * (material[2].w > 0.0 ? base.a : 1.0);
#else
  color_out = vec4(encode(compress_highlights(diffuse + specular + emitted)), 1.0);
#endif
}

#else
void write_outputs(vec4 base) {}
#endif

void main() {
  vec4 base = base_color();
  write_outputs(base);
#if QUANTISE_DEPTH
  gl_FragDepth = floor(gl_FragCoord.z * 255.0 + 0.5) / 255.0;
#elif LINEAR_DEPTH
  gl_FragDepth = (-position.z - range.x) * range.y;
#endif
#if CUTOUT
  if (base.a < material[1].w) discard;
#endif
}
