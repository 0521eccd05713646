// Draws a background, or one face of one level of the reflections.

uniform sampler2D panorama;
out vec4 color_out;

// As direction_of() in surroundings.cpp has it.
vec3 panorama_at(vec3 direction, float level) {
  vec2 place = vec2(atan(direction.z, direction.x) / (2.0 * kPi) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / kPi);
  return textureLod(panorama, place, level).rgb;
}

#if SUBJECT == PICTURE
void main() { color_out = texelFetch(panorama, ivec2(gl_FragCoord.xy), 0); }
#elif SUBJECT == SKY
void main() {
  vec3 direction = unit(point_at(gl_FragCoord.xy, 1.0) - point_at(gl_FragCoord.xy, 0.0));
  float texels = ORTHOGRAPHIC == 1 ? 1.0 : lens.x * direction.z * direction.z * float(textureSize(panorama, 0).y) / kPi;
  color_out = vec4(tone_mapped(panorama_at(in_room(direction), log2(texels)) * levels.x), 1.0);
}
#else
// The face's axes, with a texel's size in them, and its corner. Then GGX's alpha, and the number of samples.
uniform vec4 material[4];

// Karis, "Real shading in Unreal Engine 4", 2013. Each sample reads a level as coarse as the samples lie apart.
void main() {
  vec3 normal = normalize(material[0].xyz * gl_FragCoord.x + material[1].xyz * gl_FragCoord.y + material[2].xyz);
  vec3 tangent = normalize(cross(abs(normal.y) < 0.999 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), normal));
  vec3 bitangent = cross(normal, tangent);
  float squared = square(material[3].x), count = material[3].y;
  float texel = kPi / float(textureSize(panorama, 0).y);
  vec2 heading = vec2(1.0, 0.0);
  vec4 sum = vec4(0.0);
  for (float i = 0.5; i < count; ++i) {
    // Beyond this share of the distribution, light would come from below the surface.
    float share = i / count / (1.0 + squared);
    float tangent_squared = squared * share / (1.0 - share);
    float facing = (1.0 - tangent_squared) / (1.0 + tangent_squared);
    vec3 direction = normal * facing + (tangent * heading.x + bitangent * heading.y) * sqrt(1.0 - facing * facing);
    float spacing_squared = 4.0 * kPi * squared / (count * (1.0 + squared) * square((1.0 - share) * (1.0 + tangent_squared)));
    sum += vec4(panorama_at(direction, max(0.5 * log2(spacing_squared / (texel * texel) + 1e-9), 0.0)), 1.0) * facing;
    heading = kGoldenTurn * heading;
  }
  color_out = sum / sum.a;
}
#endif
