// What every shader starts with. Places and directions are in the camera's axes, unless they are said to be in the
// room's: there +Y is up, and the surroundings stand still.

// The values of PASS_KIND, SUBJECT, SHADOWS, TONE_MAPPING and GLASS, as in shader_cache.hpp and options.hpp.
#define FOR_SHADOW_MAP 0
#define FOR_SHADOW_TINT 1
#define FOR_DEPTH 2
#define FOR_RECEIVERS 3
#define FOR_IDS_AND_NORMALS 4
#define FOR_NEAREST_SURFACE 5
#define FOR_SECOND_SURFACE 6
#define FOR_SHADOW_MASK 7
#define FOR_OCCLUSION 8
#define FOR_COLOR 9

#define SKY 2
#define BLUR_ACROSS 5
#define GROUND_SHARES 7
#define BLUR_GROUND 8
#define PICTURE 10

#define OFF 0
#define HARD 1
#define PCF1 2
#define PCF4 3
#define PCF16 4
#define STOCHASTIC 5
#define SOFT 6

#define PHOTO 0
#define NEUTRAL 1
#define FILMIC 2

#define CLEAR_SHEET 1
#define REFRACTING 2

#define NEEDS_POSITION (PASS_KIND > FOR_RECEIVERS || (NORMALS && !SURFACE) || LINEAR_DEPTH)

const float kPi = 3.14159265;
const mat2 kGoldenTurn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

struct Light {
  vec4 position;  // If w is 0, the direction towards it.
  vec4 color;     // What white paper returns at distance 1. w: 1 / range.
  vec4 cone;      // Its dot product with (the direction towards the light, 1) runs from 0 to 1 across a spot's rim.
  vec4 extent;    // x: its first shadow layer; y: one past its last; z: its radius, at distance 1 if it is directional.
};

struct Layer {
  mat4 to_map;
  vec4 spread;  // A penumbra's radius for a unit gap in depth: x across, y + z / (clip w) along. w: the widest gap.
  vec4 sizes;   // xy: the margin; z: a texel in model units, where clip w is 1.
};

// Four of the dome's directions, a quarter turn apart. The axes are those of the first one's map, in the room.
struct Cone {
  vec4 across;
  vec4 along;
  vec4 outwards;
  vec4 brightness;  // Of the surroundings in each.
};

layout(std140) uniform FrameUniforms {
  vec4 eye;        // If w is 0, the direction towards it.
  vec4 lens;       // Scale and offset from gl_FragCoord to x and y at distance 1.
  vec4 picture;    // xy: 1 / its size.
  vec4 range;      // x: near; y: 1 / (far - near); z: the stored depth of the far plane.
  vec4 reversed;   // Reversed depth is x / distance + y * distance + z. w: its step for a pixel's width, at depth 0.
  vec4 ground;     // Its plane; xyz is up.
  vec4 levels;     // x: the brightness of the surroundings; y: the exposure; z: the number of further lights; w: how even the surroundings are.
  vec4 map_texel;  // x: a texel's share of a map; y: the rounding error of positions; z: the texels that a filter may
                   // reach; w: from a layer to its twin for translucent casters.
  vec4 dome;       // xyz: its centre; w: 1 / its radius.
  vec4 dome_sizes; // x: a map's side in texels; y: how far a receiver is lifted, and z: how far the ground is darkened, in radii; w: 1 if the dome holds only a part of the model.
  vec4 dome_probe; // Where to ask whether the camera is indoors, in the dome's radii and the room's axes.
  mat4 view_to_world;
  mat4 view_to_room;
  vec4 harmonics[9];  // Of what a matt surface gathers from the surroundings.
  Cone cones[CONE_COUNT];
  Light lights[MAX_LIGHTS];
  Layer layers[MAX_LAYERS];
};

// Unlike normalize(), safe for a zero vector.
vec3 unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-36)); }

vec3 towards(vec4 place, vec3 from) { return place.xyz - from * place.w; }

float brightest(vec3 color) { return max(color.r, max(color.g, color.b)); }

float mean_of(vec3 color) { return dot(color, vec3(1.0 / 3.0)); }

float square(float value) { return value * value; }

vec3 in_room(vec3 direction) { return mat3(view_to_room) * direction; }

// The point that is seen at a place in the picture, at a distance along the camera's axis.
vec3 point_at(vec2 pixel, float away) {
#if ORTHOGRAPHIC
  return vec3(pixel * lens.xy + lens.zw, -away);
#else
  return vec3(pixel * lens.xy + lens.zw, -1.0) * away;
#endif
}

vec2 pixel_of(vec3 point) {
#if ORTHOGRAPHIC
  return (point.xy - lens.zw) * (1.0 / lens.xy);
#else
  return (point.xy * (1.0 / max(-point.z, 1e-30)) - lens.zw) * (1.0 / lens.xy);
#endif
}

// The width of a pixel there.
float pixel_size(vec3 point) { return ORTHOGRAPHIC == 1 ? lens.x : -lens.x * point.z; }

// The distance at which a pixel's ray comes down to the ground; negative if it never does.
float ground_distance(vec2 pixel) {
  vec3 origin = point_at(pixel, 0.0);
  float height = dot(ground, vec4(origin, 1.0));
  float descent = dot(ground.xyz, origin - point_at(pixel, 1.0));
  return height > 0.0 && descent > 1e-6 ? height / descent : -1.0;
}
