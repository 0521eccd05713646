// A part's inputs, and its material's factors and maps.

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

// As material_uniforms.cpp packs them.
uniform vec4 material[9];
#define kBaseColor material[0]
#define kEmissive material[1].rgb
#define kLeastAlpha material[1].w
#define kMetallic material[2].x
#define kRoughness material[2].y
#define kTransmission material[2].z
#define kAlphaBlends (material[2].w > 0.0)
#define kSpecularColor material[3].rgb
#define kSpecular material[3].w
#define kAbsorption material[4].rgb
#define kThickness material[4].w
#define kSheenColor material[5].rgb
#define kSheenRoughness material[5].w
#define kIridescence material[6].x
#define kFilmIor material[6].y
#define kFilmThickness material[6].zw
#define kClearcoat material[7].x
#define kClearcoatRoughness material[7].y
#define kIor material[7].z
#define kReflectance material[7].w
#define kAnisotropy material[8].x
#define kAnisotropyTurn material[8].yz

// Each map has a macro, such as NORMAL_MAP, which is 0 or 1 + its set of coordinates, and a look-up, such as
// normal_texel(), which is white without the map. shader_cache.cpp writes them with these two.
#define MAP_UV(role, set) (vec3(set == 1 ? uvs.xy : uvs.zw, 1.0) * mat2x3(uv_transforms[2 * role].xyz, uv_transforms[2 * role + 1].xyz))
#define MAP_STRENGTH(role) uv_transforms[2 * role].w
#if TEXTURED
in vec4 uvs;
uniform vec4 uv_transforms[2 * MAP_COUNT];  // Two rows for each map.
#endif

vec4 base_color() {
  vec4 color = kBaseColor * base_color_texel();
#if COLORS
  color *= vertex_color;
#endif
  color.a *= opacity_texel().a;
  return color;
}

// What lets less light through is drawn into the opaque shadow map.
const float kLeastPassing = 0.01;

// The share of the pixel that the surface covers.
float coverage(vec4 base) { return kAlphaBlends ? clamp(base.a, 0.0, 1.0) : 1.0; }

float metalness() { return clamp(kMetallic * metallic_roughness_texel().b, 0.0, 1.0); }

float material_roughness() {
  return clamp(1.0 - (1.0 - kRoughness * metallic_roughness_texel().g) * glossiness_texel().a, 0.0, 1.0);
}

float transmission() { return GLASS != 0 ? clamp(kTransmission * transmission_texel().r, 0.0, 1.0) : 0.0; }

float thickness() { return kThickness * thickness_texel().g; }

float schlick_weight(float cosine) {
  float rest = 1.0 - cosine;
  return rest * square(square(rest));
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

// What every kind of pass ends with.
void finish_fragment(vec4 base) {
#if QUANTISE_DEPTH
  gl_FragDepth = floor(gl_FragCoord.z * 255.0 + 0.5) / 255.0;
#elif LINEAR_DEPTH
  gl_FragDepth = (-position.z - range.x) * range.y;
#endif
#if CUTOUT
  if (base.a < kLeastAlpha) discard;
#endif
}
