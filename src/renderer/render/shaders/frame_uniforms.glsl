// What every shader starts with. Places and directions are in the camera's axes.

// The values of PASS_KIND and SHADOWS, as in shader_cache.hpp and options.hpp.
#define FOR_SHADOW_MAP 0
#define FOR_DEPTH 1
#define FOR_IDS_AND_NORMALS 2
#define FOR_NEAREST_SURFACE 3
#define FOR_SECOND_SURFACE 4
#define FOR_SHADOW_MASK 5
#define FOR_COLOR 6

#define OFF 0
#define HARD 1
#define PCF1 2
#define PCF4 3
#define PCF16 4
#define STOCHASTIC 5
#define SOFT 6

#define NEEDS_POSITION (PASS_KIND >= FOR_IDS_AND_NORMALS || LINEAR_DEPTH)

struct Light {
  vec4 position;  // If w is 0, the direction towards it.
  vec4 color;     // At distance 1. w: 1 / range.
  vec4 cone;      // Its dot product with (the direction towards the light, 1) runs from 0 to 1 across a spot's rim.
  ivec4 layers;   // x: its first shadow layer; y: one past its last.
};

struct Layer {
  mat4 to_map;
  vec4 spread;  // A penumbra's radius for a unit gap in depth: x across, y + z / (clip w) along. w: the widest gap.
  vec4 sizes;   // xy: the margin; z: a texel in model units, where clip w is 1.
};

layout(std140) uniform FrameUniforms {
  vec4 eye;         // If w is 0, the direction towards it.
  vec4 lens;        // Scale and offset from gl_FragCoord to x and y at distance 1.
  vec4 range;       // x: near; y: 1 / (far - near); z: the stored depth of the far plane.
  vec4 ground;      // Its plane; xyz is up.
  vec4 fill;        // xyz: towards the bright side of the surroundings; w: their brightness.
  vec4 background;  // With alpha multiplied in.
  vec4 map_texel;   // x: a texel's share of a map; y: the rounding error of positions; z: the texels that a filter may reach.
  mat4 view_to_world;
  Light lights[MAX_LIGHTS];
  Layer layers[MAX_LAYERS];
};

// Unlike normalize(), safe for a zero vector.
vec3 unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-36)); }

vec3 towards(vec4 place, vec3 from) { return place.xyz - from * place.w; }
