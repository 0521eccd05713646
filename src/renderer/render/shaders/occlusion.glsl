// How much of the surroundings a point sees. The dome's depth maps say so for all but the finest detail, and the
// picture's own depth says so for that. Each pixel of a 4x4 block follows other rays, and blur.frag averages them.

uniform sampler2DArray dome_maps;

const float kDomeMargin = 1.04;  // Half of a map's side, in radii; as in dome.hpp.
const float kDomeDepth = 4.0;    // The range of its depths.
const float kConeSpread = 0.26;  // The tangent of the angle from a cone's axis to its rim.

// Seen from a cone that has made that many quarter turns.
vec3 turned(vec3 vector, int turns) {
  if ((turns & 1) != 0) vector.xz = vec2(-vector.z, vector.x);
  if ((turns & 2) != 0) vector.xz = -vector.xz;
  return vector;
}

vec3 in_cone(int cone, vec3 vector) {
  return vec3(dot(cones[cone].across.xyz, vector), dot(cones[cone].along.xyz, vector), dot(cones[cone].outwards.xyz, vector));
}

// How far outwards the outermost surface lies at a place in a map; far inwards if there is none.
float dome_surface(int cone, int turns, vec2 place) {
  vec2 texel = clamp(place * (0.5 / kDomeMargin * dome_sizes.x) + 0.5 * dome_sizes.x, 0.0, dome_sizes.x - 1.0);
  return (texelFetch(dome_maps, ivec3(texel, 4 * cone + turns), 0).r - 0.5) * kDomeDepth;
}

float cone_brightness(int cone, int turns) {
  vec4 all_four = cones[cone].brightness;
  return PASS_KIND == FOR_OCCLUSION ? 1.0 : dot(all_four, vec4(equal(ivec4(turns), ivec4(0, 1, 2, 3))));
}

// Where a pixel is in the pattern.
struct Phase {
  int turns;
  vec2 tilt;     // In the unit disc.
  float stride;  // From 0 to 1.
};

// Three Latin squares, of which any two pair each of their values once. So the four pixels that share a cone lean into
// each ring and each quadrant of it, and so do those of any row or column.
Phase phase_of_pixel() {
  ivec2 pixel = ivec2(gl_FragCoord.xy) & 3;
  int doubled = ((pixel.y << 1) & 3) ^ ((pixel.y >> 1) * 3);  // In the field of four elements.
  int turns = pixel.x ^ pixel.y, ring = pixel.x ^ doubled, quadrant = turns ^ doubled;
  float angle = kPi / 8.0 * (float(4 * quadrant + turns) + 0.5);
  float radius = sqrt((float(4 * ring + pixel.y) + 0.5) / 16.0);
  return Phase(turns, vec2(cos(angle), sin(angle)) * radius, (float(4 * pixel.x + quadrant) + 0.5) / 16.0);
}

// A ray that leans from its cone's axis is cut into three stretches, each four times as long as the one before. It is
// blocked if the map, where a stretch crosses it, holds a surface about as far out as that stretch.
// Returns the open share of the surroundings for a matt surface, and for the direction `mirrored`.
vec2 open_to_surface(vec3 point, vec3 normal, vec3 mirrored, Phase phase) {
  point = turned(point + normal * dome_sizes.y, phase.turns);
  normal = turned(normal, phase.turns);
  mirrored = turned(mirrored, phase.turns);
  float first_end = 0.04 + 0.08 * phase.stride;
  vec2 lean = phase.tilt * kConeSpread;
  vec2 open = vec2(0.0), total = vec2(0.0);
  for (int cone = 0; cone < CONE_COUNT; ++cone) {
    lean = kGoldenTurn * lean;
    float facing = dot(in_cone(cone, normal), vec3(lean, 1.0));
    if (facing > 0.0) {
      vec3 start = in_cone(cone, point);
      float near = dome_surface(cone, phase.turns, start.xy + lean * (0.5 * first_end)) - start.z;
      float middle = dome_surface(cone, phase.turns, start.xy + lean * (2.0 * first_end)) - start.z;
      float far = dome_surface(cone, phase.turns, start.xy + lean * (6.0 * first_end)) - start.z;
      bool blocked = (near > 0.25 * first_end * (1.0 - facing) && near < 3.0 * first_end) || (middle > first_end && middle < 10.0 * first_end) || far > 4.0 * first_end;
      float clear = blocked ? 0.0 : 1.0;
#if GROUND
      // The ground is part of the surroundings, but near the model it is in shade.
      float descent = -cones[cone].outwards.y;
      float height = dot(ground, vec4(dome.xyz, 1.0)) * dome.w + point.y;
      if (descent > 0.0) clear *= mix(0.25, 1.0, clamp(height / (descent * dome_sizes.z), 0.0, 1.0));
#endif
      float aligned = max(dot(in_cone(cone, mirrored), vec3(lean, 1.0)), 0.0);
      vec2 weight = vec2(facing, square(square(square(aligned)))) * cone_brightness(cone, phase.turns);
      open += weight * clear;
      total += weight;
    }
  }
  return (open + 1e-9) / (total + 1e-9);
}

// The ground looks up through the maps that were drawn from below, which hold the surface that it meets first. So it
// knows how far that is, and lets the shade of what is farther fade away.
float open_to_ground(vec3 point, Phase phase) {
  point = turned(point, phase.turns);
  float reach = dome_sizes.z;
  float first_end = reach * (0.08 + 0.16 * phase.stride);
  vec2 lean = phase.tilt * kConeSpread;
  float shade = 0.0, total = 0.0;
  for (int cone = CONE_COUNT / 2; cone < CONE_COUNT; ++cone) {
    vec3 start = in_cone(cone, point);
    for (int ray = 0; ray < 2; ++ray) {
      lean = ray == 0 ? kGoldenTurn * lean : -lean;
      float near = start.z - dome_surface(cone, phase.turns, start.xy + lean * (0.5 * first_end));
      float middle = start.z - dome_surface(cone, phase.turns, start.xy + lean * (1.7 * first_end));
      float far = start.z - dome_surface(cone, phase.turns, start.xy + lean * (4.0 * first_end));
      float gap = near < first_end ? near : middle < 3.0 * first_end ? middle : far;
      float weight = max(-dot(vec3(cones[cone].across.y, cones[cone].along.y, cones[cone].outwards.y), vec3(lean, 1.0)), 0.0);
      shade += weight * (1.0 - smoothstep(0.0, reach, gap));
      total += weight;
    }
  }
  return 1.0 - shade / total;
}

// 1 in a closed room, where the dome would leave no light at all.
float enclosure() {
#if MAYBE_INDOORS
  float covered = 0.0;
  for (int cone = 0; cone < CONE_COUNT / 2; ++cone) {
    for (int turns = 0; turns < 4; ++turns) {
      vec3 probe = in_cone(cone, turned(dome_probe.xyz, turns));
      if (dome_surface(cone, turns, probe.xy) > probe.z) covered += 1.0;
    }
  }
  return smoothstep(0.5, 0.9, covered / float(2 * CONE_COUNT));
#else
  return 0.0;
#endif
}

// The horizon in four directions of the surface's plane, from the surfaces within `reach` that the picture shows.
// What lies farther counts for nothing, so that no silhouette has a halo.
float open_nearby(vec3 point, vec3 normal, float reach, Phase phase) {
  const int kSteps = MAYBE_INDOORS == 1 ? 4 : 2;
  vec3 tangent = unit(abs(normal.z) < 0.7 ? vec3(-normal.y, normal.x, 0.0) : vec3(0.0, -normal.z, normal.y));
  vec2 heading = normalize(phase.tilt);
  tangent = tangent * heading.x + cross(normal, tangent) * heading.y;
  float hidden = 0.0;
  for (int side = 0; side < 4; ++side) {
    tangent = cross(normal, tangent);
    float horizon = 0.0;
    for (int i = 0; i < kSteps; ++i) {
      float share = (float(i) + fract(phase.stride + 0.25 * float(side))) / float(kSteps);
      // It looks above the plane: a floor that is seen at a graze would else find only the foot of a wall.
      vec3 probe = point + (tangent + 0.6 * normal) * (reach * (0.05 + 0.55 * share * share) + pixel_size(point));
      ivec2 pixel = within_picture(ivec2(pixel_of(probe)));
      float depth = receiver_depth(pixel);
      vec3 offset = point_at(vec2(pixel) + 0.5, distance_of_depth(max(depth, 1e-9))) - point;
      offset /= reach;
      float squared = dot(offset, offset) + 1e-6;
      // Smoothed normals lean a little from their faces.
      float rise = max(dot(offset, normal), 0.0);
      float raised = (rise * rise / squared - 0.06) * clamp(2.0 - 2.0 * squared, 0.0, 1.0);
      if (depth > 0.0) horizon = max(horizon, raised);
    }
    hidden += horizon;
  }
  return 1.0 - hidden / (4.0 * 0.94);
}

// A dome that holds a part of the model fades out at its rim.
float trust_in_dome(vec3 point) { return 1.0 - dome_sizes.w * smoothstep(0.8, 1.0, length(point)); }

// x: for a matt surface; y: for its reflection.
vec2 open_shares(vec3 point, vec3 normal, Phase phase) {
  vec3 in_dome = in_room(point - dome.xyz) * dome.w;
  float trust = (1.0 - enclosure()) * trust_in_dome(in_dome);
  vec2 open = vec2(1.0);
  if (trust > 0.0) {
    vec3 mirrored = reflect(-unit(towards(eye, point)), normal);
    open = mix(open, open_to_surface(in_dome, in_room(normal), in_room(mirrored), phase), trust);
  }
  float reach = min(mix(0.2, 4.0 * dome_sizes.y, trust) / dome.w, 0.2 * pixel_size(point) / picture.y);
  float nearby = open_nearby(point, normal, reach, phase);
  // Both see a large neighbour, and only one sees a small one.
  return mix(min(open, nearby), open * nearby, 0.5);
}
