// The picture of the surfaces for which visibility.frag works: their reversed depth, which is 0 where there is none.

uniform sampler2D receiver_depths;
uniform sampler2D shares;       // What arrives of the surroundings (x), of their reflection (y), and of the first light (z).
uniform sampler2D share_tints;  // What translucent casters leave of the first light.

ivec2 within_picture(ivec2 pixel) { return clamp(pixel, ivec2(0), textureSize(receiver_depths, 0) - 1); }

float receiver_depth(ivec2 pixel) { return texelFetch(receiver_depths, pixel, 0).r; }

float depth_of_distance(float away) { return (ORTHOGRAPHIC == 1 ? reversed.y * away : reversed.x / away) + reversed.z; }

float distance_of_depth(float depth) {
  return ORTHOGRAPHIC == 1 ? (depth - reversed.z) * (1.0 / reversed.y) : reversed.x / (depth - reversed.z);
}

// The change in depth for a step away that is as long as a pixel is wide.
float depth_step(float depth) { return reversed.w + (ORTHOGRAPHIC == 1 ? 0.0 : lens.x * depth); }

struct Shares {
  float surroundings;
  float reflection;
  vec3 first_light;
  bool found;  // Whether they were worked out for this surface, and not for another in front or behind.
};

// The shares may have fewer pixels than the picture. Within a surface they are interpolated. At an edge, a fragment takes
// those of the pixel around it that is nearest in depth.
Shares shares_at(float depth) {
#if OCCLUSION || SHARED_LIGHT
  vec2 size = vec2(textureSize(receiver_depths, 0));
  vec2 place = gl_FragCoord.xy * picture.xy;
  float tolerance = depth_step(depth) * max(1.0, 1.0 / (size.x * picture.x));
  float error = abs(textureLod(receiver_depths, place, 0.0).r - depth);
  if (error > tolerance) {
    // Five pixels in a cross, and the one across the nearest corner.
    ivec2 centre = ivec2(place * size), nearest = centre;
    ivec2 corner = 2 * ivec2(fract(place * size) + 0.5) - 1;
    error = 2.0;
    for (int i = 0; i < 6; ++i) {
      ivec2 pixel = within_picture(centre + corner * (i < 4 ? ivec2(i & 1, i >> 1) : ivec2(4 - i, i - 5)));
      float other = abs(receiver_depth(pixel) - depth);
      if (other < error) {
        error = other;
        nearest = pixel;
      }
    }
    place = (vec2(nearest) + 0.5) / size;
  }
  vec3 values = textureLod(shares, place, 0.0).xyz;
  vec3 tint = TINTED == 1 && SHARED_LIGHT == 1 ? textureLod(share_tints, place, 0.0).rgb : vec3(1.0);
  return Shares(values.x, values.y, values.z * tint, error <= 6.0 * tolerance);
#else
  return Shares(1.0, 1.0, vec3(1.0), false);
#endif
}
