// The vertices of a part, for every kind of pass.

layout(location = 0) in vec3 local_position;
layout(location = 1) in vec3 local_normal;
layout(location = 2) in vec4 local_color;
layout(location = 3) in vec2 local_uv0;
layout(location = 4) in vec2 local_uv1;
layout(location = 5) in vec4 local_tangent;

uniform mat4 to_clip;
uniform mat4 to_view;
uniform mat3 normal_to_view;
uniform vec2 point_size;  // In pixels: where clip w is 1, and the least.

#if NEEDS_POSITION
out vec3 position;
#endif
#if NORMALS
out vec3 vertex_normal;
#endif
#if TANGENTS
out vec4 vertex_tangent;
#endif
#if COLORS
out vec4 vertex_color;
#endif
#if TEXTURED
out vec4 uvs;
#endif

void main() {
  gl_Position = to_clip * vec4(local_position, 1.0);
#if NEEDS_POSITION
  position = (to_view * vec4(local_position, 1.0)).xyz;
#endif
#if NORMALS
  vertex_normal = normal_to_view * local_normal;
#endif
#if TANGENTS
  // Only the directions of the axes count, so that no scale overflows.
  mat3 axes = mat3(to_view);
  float handedness = sign(dot(cross(unit(axes[0]), unit(axes[1])), unit(axes[2])));
  vertex_tangent = vec4(unit(axes * local_tangent.xyz), local_tangent.w * handedness);
#endif
#if COLORS
  vertex_color = local_color;
#endif
#if TEXTURED
  uvs = vec4(local_uv0, local_uv1);
#endif
#if POINTS
  const float kWidestChosen = 8.0;
  gl_PointSize = max(min(point_size.x / gl_Position.w, kWidestChosen), point_size.y);
#endif
}
