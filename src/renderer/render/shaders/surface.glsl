// glTF's material at one fragment, made ready for shading.glsl. What a material does not use is not compiled.

// For a cosine and a roughness: the factors of the reflectance head on (x) and at a graze (y) in all that GGX reflects,
// and all that sheen reflects (z).
uniform sampler2D reflectance_table;

vec3 reflectance_at(float facing, float roughness) {
  const float kSide = float(REFLECTANCE_TABLE_SIDE);
  return textureLod(reflectance_table, (vec2(sqrt(facing), roughness) * (kSide - 1.0) + 0.5) / kSide, 0.0).xyz;
}

struct Surface {
  vec3 normal;
  vec3 to_eye;
  float facing_eye;
  float roughness;
  vec3 head_on;   // Reflectance, with what a rough surface returns after several bounces.
  vec3 grazing;
  vec3 mirrored;  // These three are the shares of even light that it reflects, scatters and lets through.
  vec3 scattered;
  vec3 transmitted;
  vec3 emitted;
  float unoccluded;
#if ANISOTROPY
  vec3 grain;
  float anisotropy;
#endif
#if SHEEN
  vec3 sheen;
  float sheen_roughness;
  float sheen_share;
#endif
#if CLEARCOAT
  vec3 coat_normal;
  float coat;
  float coat_roughness;
  float coat_share;
#endif
};

// Towards greater u and smaller v, which are a map's +X and +Y. From behind, both are reversed like the normal.
// Tangents that the mesh lacks follow from how position and coordinates change between pixels.
mat2x3 tangent_axes(vec3 normal, vec2 uv) {
#if TANGENTS
  vec3 tangent = unit(vertex_tangent.xyz - normal * dot(vertex_tangent.xyz, normal));
  return mat2x3(gl_FrontFacing ? tangent : -tangent, cross(normal, tangent) * (vertex_tangent.w < 0.0 ? -1.0 : 1.0));
#else
  vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
  vec3 step_x = dFdx(position), step_y = dFdy(position);
  float side = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x) * (gl_FrontFacing ? 1.0 : -1.0);
  return mat2x3(unit(step_x * uv_y.y - step_y * uv_x.y) * side, unit(step_x * uv_y.x - step_y * uv_x.x) * side);
#endif
}

vec3 mapped_normal(vec3 normal, vec2 uv, vec3 texel, float strength) {
  vec3 local = texel * 2.0 - 1.0;
  vec3 tilt = tangent_axes(normal, uv) * local.xy * strength;
  return unit(tilt + normal * (local.z - dot(tilt, normal)));
}

#if IRIDESCENCE
// The colour of a wave that lags by `path` nanometres, summed over the spectrum. Belcour and Barla, "A practical
// extension to microfacet theory for the modeling of varying iridescence", 2017, fit the eye's response with four
// Gaussians in the wave number, whose Fourier transforms these are.
vec3 interference(float path, vec3 shift) {
  const mat3 kXyzToRgb = mat3(3.2405, -0.9693, 0.0556, -1.5371, 1.8760, -0.2040, -0.4985, 0.0416, 1.0572);
  float phase = 2.0 * kPi * path;
  vec4 lobes = cos(vec4(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3) * phase + shift.xyzx) *
               exp(-vec4(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9) * (phase * phase));
  return kXyzToRgb * vec3(0.846 * lobes.x + 0.154 * lobes.w, lobes.y, lobes.z);
}

// The reflectance of a thin film on a base that alone would reflect `head_on`: Airy's sum, to its second harmonic.
vec3 film_reflectance(vec3 head_on, float facing, float nanometres) {
  float ior = max(mix(1.0, kFilmIor, smoothstep(0.0, 0.03, nanometres)), 1e-2);
  float inside = sqrt(max(1.0 - (1.0 - facing * facing) / (ior * ior), 0.0));
  vec3 amplitude = sqrt(clamp(head_on, 0.0, 0.9999));
  vec3 base_ior = (1.0 + amplitude) / (1.0 - amplitude);
  vec3 contrast = (base_ior - ior) / (base_ior + ior);
  float top = mix(square((ior - 1.0) / (ior + 1.0)), 1.0, schlick_weight(facing));
  vec3 bottom = mix(contrast * contrast, vec3(1.0), schlick_weight(inside));
  vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
  vec3 returned = square(1.0 - top) * bottom / (1.0 - round_trip);
  vec3 shift = kPi * (step(1.0, ior) + step(base_ior, vec3(ior)));
  float path = 2.0 * ior * nanometres * inside;
  vec3 waves = sqrt(round_trip) * interference(path, shift) + round_trip * interference(2.0 * path, 2.0 * shift);
  return clamp(top + returned + 2.0 * (returned - (1.0 - top)) * waves, 0.0, 1.0);
}
#endif

// A rough surface loses light in GGX, which follows one bounce. It is given back as in Turquin, "Practical multiple
// scattering compensation for microfacet models", 2019.
void set_reflectance(inout Surface surface, vec3 color) {
  vec2 factors = reflectance_at(surface.facing_eye, surface.roughness).xy;
  float lost = 1.0 / (factors.x + factors.y) - 1.0;
  float metallic = metalness();
#if SPECULAR
  vec3 grazing = vec3(kSpecular * specular_texel().a);
  vec3 head_on = min(kReflectance * kSpecularColor * specular_color_texel().rgb, 1.0) * grazing;
#else
  vec3 grazing = vec3(1.0), head_on = vec3(0.04);
#endif
  vec3 metal_grazing = vec3(1.0), metal_head_on = color;
#if IRIDESCENCE
  float film = clamp(kIridescence * iridescence_texel().r, 0.0, 1.0);
  float nanometres = mix(kFilmThickness.x, kFilmThickness.y, iridescence_thickness_texel().g);
  vec3 filmed = film_reflectance(mix(head_on, color, metallic), surface.facing_eye, nanometres);
  if (nanometres <= 0.0) film = 0.0;
  head_on = mix(head_on, filmed, film);
  grazing = mix(grazing, filmed, film);
  metal_head_on = mix(metal_head_on, filmed, film);
  metal_grazing = mix(metal_grazing, filmed, film);
#endif
  vec3 gain = 1.0 + head_on * lost, metal_gain = 1.0 + metal_head_on * lost;
  surface.head_on = mix(head_on * gain, metal_head_on * metal_gain, metallic);
  surface.grazing = mix(grazing * gain, metal_grazing * metal_gain, metallic);
  surface.mirrored = surface.head_on * factors.x + surface.grazing * factors.y;
  vec3 entering = color * ((1.0 - metallic) * (1.0 - brightest((head_on * factors.x + grazing * factors.y) * gain)));
  surface.transmitted = entering * transmission();
  surface.scattered = entering - surface.transmitted;
}

// Where the normal turns quickly, a highlight would fall between pixels. The turn within a pixel is added to the spread
// of the facets: Tokuyoshi and Kaplanyan, "Improved geometric specular antialiasing", 2019.
float filtered_roughness(float roughness, vec3 normal) {
  roughness = clamp(roughness, 0.04, 1.0);
#if GLOSSY
  vec3 across = dFdx(normal), down = dFdy(normal);
  roughness = sqrt(sqrt(min(square(square(roughness)) + min(0.15 * (dot(across, across) + dot(down, down)), 0.1), 1.0)));
#endif
  return roughness;
}

Surface surface_at(vec3 color, vec3 normal) {
  Surface surface;
  surface.normal = normal;
#if NORMAL_MAP
  surface.normal = mapped_normal(normal, normal_uv(), normal_texel().xyz, normal_strength());
#endif
  surface.to_eye = unit(towards(eye, position));
  surface.facing_eye = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0);
  surface.roughness = filtered_roughness(material_roughness(), normal);
  surface.emitted = kEmissive * emissive_texel().rgb * levels.y;
  surface.unoccluded = 1.0;
#if OCCLUSION_MAP
  surface.unoccluded = mix(1.0, occlusion_texel().r, occlusion_strength());
#endif
  set_reflectance(surface, color);

#if ANISOTROPY
  vec3 brushing = ANISOTROPY_MAP != 0 ? anisotropy_texel().rgb * vec3(2.0, 2.0, 1.0) - vec3(1.0, 1.0, 0.0) : vec3(1.0, 0.0, 1.0);
#if NORMAL_MAP
  vec2 grain_uv = normal_uv();
#elif ANISOTROPY_MAP
  vec2 grain_uv = anisotropy_uv();
#else
  vec2 grain_uv = uvs.xy;
#endif
  vec3 grain = tangent_axes(normal, grain_uv) * (mat2(kAnisotropyTurn, -kAnisotropyTurn.y, kAnisotropyTurn.x) * brushing.xy);
  surface.grain = unit(grain - surface.normal * dot(grain, surface.normal));
  surface.anisotropy = clamp(kAnisotropy * brushing.z, 0.0, 1.0) * step(0.5, dot(surface.grain, surface.grain));
#endif
#if SHEEN
  surface.sheen = kSheenColor * sheen_color_texel().rgb;
  surface.sheen_roughness = clamp(kSheenRoughness * sheen_roughness_texel().a, 0.1, 1.0);
  surface.sheen_share = reflectance_at(surface.facing_eye, surface.sheen_roughness).z;
#endif
#if CLEARCOAT
  surface.coat_normal = normal;
#if CLEARCOAT_NORMAL_MAP
  surface.coat_normal = mapped_normal(normal, clearcoat_normal_uv(), clearcoat_normal_texel().xyz, clearcoat_normal_strength());
#endif
  surface.coat = clamp(kClearcoat * clearcoat_texel().r, 0.0, 1.0);
  surface.coat_roughness = filtered_roughness(kClearcoatRoughness * clearcoat_roughness_texel().g, normal);
  surface.coat_share = surface.coat * dot(reflectance_at(clamp(dot(surface.coat_normal, surface.to_eye), 1e-3, 1.0), surface.coat_roughness).xy, vec2(0.04, 1.0));
#endif
  return surface;
}
