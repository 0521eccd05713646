// Faces, tessellations, primitives, mapped items and boolean results.
#include "readers/ifc/solids.hpp"

#include "readers/common/shapes.hpp"
#include "readers/common/triangulate.hpp"
#include "readers/ifc/booleans.hpp"

namespace penumbra::scene::ifc {
namespace {

bool is_boolean(const Entity& item) { return item.type == "BOOLEANRESULT" || item.type == "BOOLEANCLIPPINGRESULT"; }

// Drawings and boxes may stand among a body's items.
bool has_no_surface(const Entity& item) {
  static constexpr auto kTypes = std::to_array<std::string_view>(
      {"BOUNDINGBOX", "CARTESIANPOINT", "CIRCLE", "COMPOSITECURVE", "ELLIPSE", "GEOMETRICCURVESET", "INDEXEDPOLYCURVE",
       "POLYLINE", "TRIMMEDCURVE", "TEXTLITERAL", "TEXTLITERALWITHEXTENT", "ANNOTATIONFILLAREA", "STYLEDITEM"});
  return std::ranges::count(kTypes, item.type) > 0;
}

// A box in that frame which reaches well past `around`.
Box box_beyond(const Box& around, const glm::dmat4& frame) {
  const Box box = around.transformed(glm::inverse(frame));
  return {box.min - around.radius(), box.max + around.radius()};
}

}  // namespace

void append_mesh(Polygons& mesh, const Polygons& part, const glm::dmat4& transform, int material) {
  const auto first_position = static_cast<uint32_t>(mesh.positions.size());
  for (const glm::dvec3& position : part.positions) mesh.positions.push_back(transform_point(transform, position));
  for (const uint32_t hole : part.hole_starts)
    mesh.hole_starts.push_back(static_cast<uint32_t>(mesh.corners.size()) + hole);
  size_t corner = 0;
  for (const Polygons::Face& face : part.faces) {
    for (; corner < face.end; ++corner) mesh.corners.push_back(first_position + part.corners[corner]);
    const int own = part.surfaces[face.surface].material;
    mesh.end_face({own == kNone ? material : own});
  }
}

glm::dmat4 SolidReader::mapping_of(const Entity& mapped_item) const {
  return curves_.frame(mapped_item[1]) * curves_.frame(file_[mapped_item[0]][0]);
}

std::vector<Polygons> SolidReader::representation(const Value& reference) {
  const Nesting nesting(depth_);
  const Entity source = file_[reference];
  std::vector<Polygons> meshes;
  for (const Value& item_reference : source[3].items) {
    const Entity item = file_[item_reference];
    if (item.type != "MAPPEDITEM") {
      meshes.push_back(solid(item));
      continue;
    }
    for (const Polygons& part : representation(file_[item[0]][1]))
      append_mesh(meshes.emplace_back(), part, mapping_of(item), styles_.of(item.id));
  }
  return meshes;
}

Polygons SolidReader::solid(const Entity& item) {
  const Nesting nesting(depth_);
  Polygons mesh;
  if (is_boolean(item)) {
    mesh = boolean(item);
  } else if (item.type == "CSGSOLID") {
    mesh = solid(file_[item[0]]);
  } else if (item.type.starts_with("FACETEDBREP") || item.type.starts_with("ADVANCEDBREP")) {
    add_faces(item[0], mesh);
    for (const Value& cavity : item[1].items) add_faces(cavity, mesh);
  } else if (item.type == "SHELLBASEDSURFACEMODEL" || item.type == "FACEBASEDSURFACEMODEL") {
    for (const Value& shell : item[0].items) add_faces(shell, mesh);
  } else if (item.type == "TRIANGULATEDFACESET" || item.type == "TRIANGULATEDIRREGULARNETWORK" ||
             item.type == "POLYGONALFACESET") {
    add_tessellation(item, mesh);
  } else if (item.type == "GEOMETRICSET") {
    for (const Value& element : item[0].items) append_mesh(mesh, solid(file_[element]));
  } else if (!add_swept_solid(file_, curves_, item, mesh) && !add_primitive(item, mesh) && !has_no_surface(item)) {
    throw Unsupported{item.type};
  }
  const int material = styles_.of(item.id);
  if (material == kNone) return mesh;
  Polygons styled;
  append_mesh(styled, mesh, glm::dmat4(1), material);
  return styled;
}

// A wall under a roof is a long chain of differences, which is cut in one go.
Polygons SolidReader::boolean(Entity result) {
  constexpr size_t kLongestChain = 100'000;
  std::vector<Value> subtracted;
  for (; is_boolean(result) && result[0].word == "DIFFERENCE"; result = file_[result[1]]) {
    if (subtracted.size() == kLongestChain) fail("its boolean results form a cycle");
    subtracted.push_back(result[2]);
  }
  Polygons body = solid(subtracted.empty() ? file_[result[1]] : result);
  if (body.faces.empty()) return body;
  const Box around = bounds_of(body);
  if (subtracted.empty()) {
    const Polygons other = operand(file_[result[2]], around);
    if (result[0].word == "INTERSECTION") return intersect(body, other);
    append_mesh(body, subtract(other, {&body, 1}));
    return body;
  }
  std::vector<Polygons> tools;
  for (const Value& reference : subtracted) tools.push_back(operand(file_[reference], around));
  return subtract(std::move(body), tools);
}

// A half-space becomes a solid that is large enough. If its flag is true, it lies behind its plane.
Polygons SolidReader::operand(const Entity& item, const Box& around) {
  if (!item.type.ends_with("HALFSPACE") && item.type != "HALFSPACESOLID") return solid(item);
  const Entity surface = file_[item[0]];
  if (surface.type != "PLANE") throw Unsupported{surface.type};
  const glm::dmat4 plane = curves_.frame(surface[0]);
  const auto side = [&plane](const Box& covered, bool in_front) {
    Box box = box_beyond(covered, plane);
    (in_front ? box.min.z : box.max.z) = in_front ? std::max(box.min.z, 0.0) : std::min(box.max.z, 0.0);
    Polygons mesh;
    if (box.min.z < box.max.z) add_box(mesh, box, plane);
    return mesh;
  };
  if (item.type != "POLYGONALBOUNDEDHALFSPACE") return side(around, item[1].is_false());
  const glm::dmat4 frame = curves_.frame(item[2]);
  const Box reach = box_beyond(around, frame);
  Polygons prism;
  add_prism({curves_.ring(item[3])}, frame * translation_by({0, 0, reach.min.z}),
            frame * translation_by({0, 0, reach.max.z}), prism);
  const Polygons other_side = side(bounds_of(prism), !item[1].is_false());
  return subtract(std::move(prism), {&other_side, 1});
}

// Of the faces of an advanced solid, only flat ones are drawn.
void SolidReader::add_faces(const Value& face_set, Polygons& mesh) {
  const Entity set = file_[face_set];
  Polygons shell;
  Welder welder(shell.positions);
  for (const Value& reference : set[0].items) {
    const Entity face = file_[reference];
    if (face[1] && file_[face[1]].type != "PLANE") throw Unsupported{file_[face[1]].type};
    std::vector<Path> rings;
    for (const Value& bound_reference : face[0].items) {
      const Entity bound = file_[bound_reference];
      rings.push_back(curves_.ring(bound[0]));
      if (bound[1].is_false()) std::ranges::reverse(rings.back());
      // Few exporters mark the outer bound.
      if (glm::length(area_vector(rings.back())) > glm::length(area_vector(rings.front())))
        std::swap(rings.front(), rings.back());
    }
    for (const Path& ring : rings) {
      if (&ring != &rings.front()) shell.hole_starts.push_back(static_cast<uint32_t>(shell.corners.size()));
      for (const glm::dvec3& point : ring) shell.corners.push_back(welder.index_of(point));
    }
    shell.end_face();
  }
  append_mesh(mesh, shell);
}

void SolidReader::add_tessellation(const Entity& item, Polygons& mesh) {
  const bool has_polygons = item.type == "POLYGONALFACESET";
  mesh.positions = curves_.point_list(item[0]);
  // The first edition of IFC4 has the indices of normals where later ones have a list that renumbers the points.
  const Value& renumbering = item[has_polygons ? 3 : 4];
  const bool is_renumbered = renumbering[0].kind == Value::Kind::kNumber;
  const auto add_ring = [&](const Value& indices) {
    for (const Value& index : indices.items) {
      const double number = is_renumbered ? renumbering[to_index(index.number() - 1)].number() : index.number();
      if (to_index(number - 1) >= mesh.positions.size()) fail("a face set has no point ", number);
      mesh.corners.push_back(to_index(number - 1));
    }
  };
  const std::vector<int> materials = styles_.of_faces(item.id);
  for (const Value& face : item[has_polygons ? 2 : 3].items) {
    const Entity polygon = has_polygons ? file_[face] : Entity();
    add_ring(has_polygons ? polygon[0] : face);
    for (const Value& hole : polygon[1].items) {
      mesh.hole_starts.push_back(static_cast<uint32_t>(mesh.corners.size()));
      add_ring(hole);
    }
    mesh.end_face({mesh.faces.size() < materials.size() ? materials[mesh.faces.size()] : kNone});
  }
}

bool SolidReader::add_primitive(const Entity& item, Polygons& mesh) const {
  const auto measure = [&item](size_t index) { return item[1 + index].number(); };
  if (item.type == "BLOCK") {
    add_box(mesh, {glm::dvec3(0), {measure(0), measure(1), measure(2)}}, curves_.frame(item[0]));
  } else if (item.type == "RECTANGULARPYRAMID") {
    const Path base{{0, 0, 0}, {measure(0), 0, 0}, {measure(0), measure(1), 0}, {0, measure(1), 0}};
    const glm::dmat4 frame = curves_.frame(item[0]);
    add_prism({base}, frame,
              frame * translation_by({measure(0) / 2, measure(1) / 2, measure(2)}) * scaling_by(glm::dvec3(0)), mesh);
  } else if (item.type == "RIGHTCIRCULARCYLINDER" || item.type == "RIGHTCIRCULARCONE") {
    add_revolved(mesh, rod_outline(measure(0), {measure(1), item.type.ends_with("CONE") ? 0 : measure(1)}),
                 kCircleSides, curves_.frame(item[0]));
  } else if (item.type == "SPHERE") {
    add_revolved(mesh, rod_outline(0, glm::dvec2(measure(0)), glm::ivec2(kCircleSides / 4)), kCircleSides,
                 curves_.frame(item[0]));
  } else {
    return false;
  }
  return true;
}

}  // namespace penumbra::scene::ifc
