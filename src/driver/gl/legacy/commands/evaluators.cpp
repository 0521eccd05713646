// Evaluators: GL 3.3 compatibility, section 5.1.
#include <algorithm>
#include <limits>
#include <vector>

#include "legacy/commands/parameters.hpp"
#include "legacy/immediate.hpp"
#include "state/state_value.hpp"
#include "state/texture_state.hpp"

namespace penumbra::api {
namespace {

using legacy::EvaluatorMap;
using legacy::GridAxis;

struct GivenAxis {
  double from = 0, to = 1;
  GLint stride = 4, order = 1;
};

// The arguments of glMap1 or glMap2, checked and with their points copied, so that a list can keep them.
struct MapDefinition {
  int dimensions;
  GLenum kind;
  GLenum error = GL_NO_ERROR;
  const char* cause = "";
  EvaluatorMap map;
};

GLenum map_kind(int dimensions, GLenum target) {
  return target - (dimensions == 1 ? GL_MAP1_COLOR_4 : GL_MAP2_COLOR_4);
}

template <typename Number>
MapDefinition read_map(int dimensions, GLenum target, const GivenAxis& u, const GivenAxis& v, const Number* points) {
  const GLenum kind = map_kind(dimensions, target);
  const auto refuse = [&](GLenum code, const char* cause) { return MapDefinition{dimensions, kind, code, cause}; };
  if (kind >= legacy::kMapKinds) return refuse(GL_INVALID_ENUM, "target is not a map of that many dimensions");
  const int components = legacy::kMapComponents[kind];
  for (const GivenAxis& axis : {u, v}) {
    if (axis.from == axis.to) return refuse(GL_INVALID_VALUE, "the domain is empty");
    if (axis.order < 1 || axis.order > kMaxEvalOrder) return refuse(GL_INVALID_VALUE, "the order is not 1 to 30");
    if (axis.stride < components) return refuse(GL_INVALID_VALUE, "the stride is less than a point's size");
  }
  if (!points) return refuse(GL_INVALID_VALUE, "points is null");
  const auto stored = [](const GivenAxis& axis) {
    return legacy::MapAxis{axis.order, static_cast<float>(axis.from), static_cast<float>(axis.to)};
  };
  MapDefinition definition{.dimensions = dimensions, .kind = kind, .map = {stored(u), stored(v)}};
  for (ptrdiff_t i = 0; i < u.order; ++i) {
    for (ptrdiff_t j = 0; j < v.order; ++j) {
      Float4& point = definition.map.points.emplace_back(Float4{0, 0, 0, 1});
      for (int c = 0; c < components; ++c) point[c] = static_cast<float>(points[i * u.stride + j * v.stride + c]);
    }
  }
  return definition;
}

void define_map(Context& ctx, const MapDefinition& definition) {
  if (definition.error != GL_NO_ERROR) return ctx.error(definition.error, definition.cause);
  if (ctx.textures().active_unit != 0)
    return ctx.error(GL_INVALID_OPERATION, "the active texture unit is not the first");
  legacy::state_of(ctx).maps[definition.dimensions - 1][definition.kind] = definition.map;
}

void keep_map(Context& ctx, MapDefinition definition) {
  record_call(ctx, Gating::kOutsidePrimitives, &define_map, std::move(definition));
}

std::vector<float> map_values(const EvaluatorMap& map, int dimensions, int components, GLenum query) {
  std::vector<float> values;
  if (query == GL_COEFF) {
    for (const Float4& point : map.points) values.insert(values.end(), point.begin(), point.begin() + components);
  } else if (query == GL_ORDER) {
    values = {static_cast<float>(map.u.order), static_cast<float>(map.v.order)};
    values.resize(dimensions);
  } else if (query == GL_DOMAIN) {
    values = {map.u.from, map.u.to, map.v.from, map.v.to};
    values.resize(size_t{2} * dimensions);
  }
  return values;
}

template <typename Number>
void query_map(Context& ctx, GLenum target, GLenum query, Number* out,
               GLsizei size = std::numeric_limits<GLsizei>::max()) {
  const int dimensions = target < GL_MAP2_COLOR_4 ? 1 : 2;
  const GLenum kind = map_kind(dimensions, target);
  if (kind >= legacy::kMapKinds) return ctx.error(GL_INVALID_ENUM, "target is not a map");
  const std::vector<float> values =
      map_values(legacy::state_of(ctx).maps[dimensions - 1][kind], dimensions, legacy::kMapComponents[kind], query);
  if (values.empty()) return ctx.error(GL_INVALID_ENUM, "query is not GL_COEFF, GL_ORDER or GL_DOMAIN");
  if (static_cast<GLsizei>(values.size() * sizeof(Number)) > size) {
    return ctx.error(GL_INVALID_OPERATION, "the result needs more than bufSize bytes");
  }
  for (const float number : values) {
    StateValue value;
    value.set(number);
    value.store(out++);
  }
}

// Draws the vertices that `issue` makes as one primitive.
template <typename Issue>
void evaluate_primitive(Context& ctx, GLenum mode, Issue issue) {
  legacy::begin_primitive(ctx, mode);
  if (!legacy::is_inside_primitive(ctx)) return;
  issue();
  legacy::end_primitive(ctx);
}

template <typename Visit>
void for_each_line(GLint first, int64_t last, Visit visit) {
  for (int64_t line = first; line <= last; ++line) visit(static_cast<GLint>(line));
}

}  // namespace

void map1f(Context& ctx, GLenum target, GLfloat u1, GLfloat u2, GLint stride, GLint order, const GLfloat* points) {
  define_map(ctx, read_map(1, target, {u1, u2, stride, order}, {}, points));
}

void map2f(Context& ctx, GLenum target, GLfloat u1, GLfloat u2, GLint ustride, GLint uorder, GLfloat v1, GLfloat v2,
           GLint vstride, GLint vorder, const GLfloat* points) {
  define_map(ctx, read_map(2, target, {u1, u2, ustride, uorder}, {v1, v2, vstride, vorder}, points));
}

void record_map1f(Context& ctx, GLenum target, GLfloat u1, GLfloat u2, GLint stride, GLint order,
                  const GLfloat* points) {
  keep_map(ctx, read_map(1, target, {u1, u2, stride, order}, {}, points));
}

void record_map2f(Context& ctx, GLenum target, GLfloat u1, GLfloat u2, GLint ustride, GLint uorder, GLfloat v1,
                  GLfloat v2, GLint vstride, GLint vorder, const GLfloat* points) {
  keep_map(ctx, read_map(2, target, {u1, u2, ustride, uorder}, {v1, v2, vstride, vorder}, points));
}

void map1d(Context& ctx, GLenum target, GLdouble u1, GLdouble u2, GLint stride, GLint order, const GLdouble* points) {
  define_map(ctx, read_map(1, target, {u1, u2, stride, order}, {}, points));
}

void map2d(Context& ctx, GLenum target, GLdouble u1, GLdouble u2, GLint ustride, GLint uorder, GLdouble v1, GLdouble v2,
           GLint vstride, GLint vorder, const GLdouble* points) {
  define_map(ctx, read_map(2, target, {u1, u2, ustride, uorder}, {v1, v2, vstride, vorder}, points));
}

void record_map1d(Context& ctx, GLenum target, GLdouble u1, GLdouble u2, GLint stride, GLint order,
                  const GLdouble* points) {
  keep_map(ctx, read_map(1, target, {u1, u2, stride, order}, {}, points));
}

void record_map2d(Context& ctx, GLenum target, GLdouble u1, GLdouble u2, GLint ustride, GLint uorder, GLdouble v1,
                  GLdouble v2, GLint vstride, GLint vorder, const GLdouble* points) {
  keep_map(ctx, read_map(2, target, {u1, u2, ustride, uorder}, {v1, v2, vstride, vorder}, points));
}

void get_mapfv(Context& ctx, GLenum target, GLenum query, GLfloat* v) { query_map(ctx, target, query, v); }
void get_mapdv(Context& ctx, GLenum target, GLenum query, GLdouble* v) { query_map(ctx, target, query, v); }
void get_mapiv(Context& ctx, GLenum target, GLenum query, GLint* v) { query_map(ctx, target, query, v); }

void getn_mapfv(Context& ctx, GLenum target, GLenum query, GLsizei size, GLfloat* v) {
  query_map(ctx, target, query, v, size);
}
void getn_mapdv(Context& ctx, GLenum target, GLenum query, GLsizei size, GLdouble* v) {
  query_map(ctx, target, query, v, size);
}
void getn_mapiv(Context& ctx, GLenum target, GLenum query, GLsizei size, GLint* v) {
  query_map(ctx, target, query, v, size);
}

void map_grid1f(Context& ctx, GLint un, GLfloat u1, GLfloat u2) {
  if (un < 1) return ctx.error(GL_INVALID_VALUE, "the grid has no segments");
  legacy::state_of(ctx).evaluators.curve_grid = {un, u1, u2};
}

void map_grid2f(Context& ctx, GLint un, GLfloat u1, GLfloat u2, GLint vn, GLfloat v1, GLfloat v2) {
  if (un < 1 || vn < 1) return ctx.error(GL_INVALID_VALUE, "the grid has no segments");
  legacy::state_of(ctx).evaluators.surface_grid = {GridAxis{un, u1, u2}, GridAxis{vn, v1, v2}};
}

void map_grid1d(Context& ctx, GLint un, GLdouble u1, GLdouble u2) {
  map_grid1f(ctx, un, static_cast<float>(u1), static_cast<float>(u2));
}

void map_grid2d(Context& ctx, GLint un, GLdouble u1, GLdouble u2, GLint vn, GLdouble v1, GLdouble v2) {
  map_grid2f(ctx, un, static_cast<float>(u1), static_cast<float>(u2), vn, static_cast<float>(v1),
             static_cast<float>(v2));
}

void eval_coord1f(Context& ctx, GLfloat u) { legacy::evaluate(ctx, 1, u, 0); }
void eval_coord1d(Context& ctx, GLdouble u) { eval_coord1f(ctx, static_cast<float>(u)); }
void eval_coord1fv(Context& ctx, const GLfloat* u) { eval_coord1f(ctx, u[0]); }
void eval_coord1dv(Context& ctx, const GLdouble* u) { eval_coord1d(ctx, u[0]); }
void eval_coord2f(Context& ctx, GLfloat u, GLfloat v) { legacy::evaluate(ctx, 2, u, v); }
void eval_coord2d(Context& ctx, GLdouble u, GLdouble v) {
  eval_coord2f(ctx, static_cast<float>(u), static_cast<float>(v));
}
void eval_coord2fv(Context& ctx, const GLfloat* u) { eval_coord2f(ctx, u[0], u[1]); }
void eval_coord2dv(Context& ctx, const GLdouble* u) { eval_coord2d(ctx, u[0], u[1]); }

void eval_point1(Context& ctx, GLint i) {
  eval_coord1f(ctx, legacy::grid_coordinate(legacy::state_of(ctx).evaluators.curve_grid, i));
}

void eval_point2(Context& ctx, GLint i, GLint j) {
  const auto& [u, v] = legacy::state_of(ctx).evaluators.surface_grid;
  eval_coord2f(ctx, legacy::grid_coordinate(u, i), legacy::grid_coordinate(v, j));
}

void eval_mesh1(Context& ctx, GLenum mode, GLint i1, GLint i2) {
  if (mode != GL_POINT && mode != GL_LINE) return ctx.error(GL_INVALID_ENUM, "mode is not GL_POINT or GL_LINE");
  evaluate_primitive(ctx, mode == GL_POINT ? GL_POINTS : GL_LINE_STRIP,
                     [&] { for_each_line(i1, i2, [&](GLint i) { eval_point1(ctx, i); }); });
}

void eval_mesh2(Context& ctx, GLenum mode, GLint i1, GLint i2, GLint j1, GLint j2) {
  if (!is_among(mode, {GL_POINT, GL_LINE, GL_FILL})) return ctx.error(GL_INVALID_ENUM, "mode is not a polygon mode");
  const bool fills = mode == GL_FILL;
  const GLenum row_mode = fills ? GL_QUAD_STRIP : mode == GL_LINE ? GL_LINE_STRIP : GL_POINTS;
  for_each_line(j1, fills ? int64_t{j2} - 1 : j2, [&](GLint j) {
    evaluate_primitive(ctx, row_mode, [&] {
      for_each_line(i1, i2, [&](GLint i) {
        eval_point2(ctx, i, j);
        if (fills) eval_point2(ctx, i, j + 1);
      });
    });
  });
  if (mode != GL_LINE) return;
  for_each_line(i1, i2, [&](GLint i) {
    evaluate_primitive(ctx, GL_LINE_STRIP, [&] { for_each_line(j1, j2, [&](GLint j) { eval_point2(ctx, i, j); }); });
  });
}

}  // namespace penumbra::api
