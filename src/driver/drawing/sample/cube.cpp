#include "sample/cube.hpp"

namespace penumbra::sample {
namespace {

// The axes of space along which a face's s and t run, and their signs. Face f looks along axis f / 2.
struct FaceAxes {
  int s_axis, s_sign, t_axis, t_sign;
};

constexpr std::array<FaceAxes, 6> kFaceAxes{
    {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1}, {0, 1, 2, -1}, {0, 1, 1, -1}, {0, -1, 1, -1}}};

// The face, x and y of the texel that lies one step beyond a single edge, on a cube of 2x2 faces.
constexpr std::array<int, 3> cross_edge(int face, int x, int y) {
  // In half texels from the cube's centre. Folding over the edge brings the texel half a texel below the old face.
  const FaceAxes& from = kFaceAxes[face];
  std::array<int, 3> point{};
  point[from.s_axis] = from.s_sign * (2 * x - 1);
  point[from.t_axis] = from.t_sign * (2 * y - 1);
  point[face / 2] = face % 2 == 0 ? 1 : -1;
  const int axis = x < 0 || x > 1 ? from.s_axis : from.t_axis;
  const int next = 2 * axis + (point[axis] < 0 ? 1 : 0);
  const FaceAxes& to = kFaceAxes[next];
  return {next, (to.s_sign * point[to.s_axis] + 1) / 2, (to.t_sign * point[to.t_axis] + 1) / 2};
}

// Where a step over one edge lands, in kCrossingBits for each of the six faces. The low three are the next face.
constexpr uint32_t kCrossingBits = 5;
constexpr uint32_t kRunsAlongY = 8;      // On the next face the shared edge is vertical,
constexpr uint32_t kRunsBackwards = 16;  // and its texels are counted from the other end.
// Whether the shared edge is the next face's far one follows in a word of its own, a bit for each face.
struct Crossings {
  uint32_t fields = 0, is_far = 0;
};

constexpr Crossings crossings_of(int axis, bool far_edge) {
  Crossings crossings;
  for (int face = 0; face < 6; ++face) {
    const auto landing = [&](int along) {
      return axis == 0 ? cross_edge(face, far_edge ? 2 : -1, along) : cross_edge(face, along, far_edge ? 2 : -1);
    };
    const std::array<int, 3> first = landing(0), second = landing(1);
    const bool along_y = first[2] != second[2];
    crossings.fields |= (first[0] | (along_y ? kRunsAlongY : 0) | (first[along_y ? 2 : 1] ? kRunsBackwards : 0))
                        << kCrossingBits * face;
    crossings.is_far |= first[along_y ? 1 : 2] << face;
  }
  return crossings;
}

}  // namespace

CubeFace::CubeFace(const Vector3& direction) {
  const Float x = abs(direction[0]), y = abs(direction[1]);
  along_z_ = abs(direction[2]) >= max(x, y);
  along_y_ = (!along_z_) & (y >= x);
  negative_ = major_of(direction) < 0.0F;
  const Vector3 on_face = turn(direction);
  half_inverse_ = 0.5F / on_face[2];
  s_ = on_face[0] * half_inverse_;
  t_ = on_face[1] * half_inverse_;
}

Int CubeFace::number() const { return select(along_z_, Int(4), select(along_y_, Int(2), Int(0))) + to_int(negative_); }

// By the quotient rule.
Vector3 CubeFace::step_on_face(const Vector3& step) const {
  const Vector3 turned = turn(step);
  const Float twice = turned[2] * -2.0F;
  return {fma(s_, twice, turned[0]) * half_inverse_, fma(t_, twice, turned[1]) * half_inverse_, 0.0F};
}

Float CubeFace::major_of(const Vector3& vector) const {
  return select(along_z_, vector[2], select(along_y_, vector[1], vector[0]));
}

// To (sc, tc, |ma|).
Vector3 CubeFace::turn(const Vector3& vector) const {
  const auto signed_by_face = [&](Float value) {
    return Float(Uint(value) ^ select(negative_, Uint(1U << 31), Uint(0U)));
  };
  return {select(along_y_, vector[0], signed_by_face(select(along_z_, vector[0], -vector[2]))),
          select(along_y_, signed_by_face(vector[2]), -vector[1]), signed_by_face(major_of(vector))};
}

CubeTexel across_cube_edges(const CubeTexel& texel, Int size) {
  const Int last = size - 1;
  const Bool leaves_x = Uint(texel.x) > Uint(last), leaves = leaves_x | (Uint(texel.y) > Uint(last));
  const auto of_edge = [&](uint32_t Crossings::* word) {
    const auto along = [&](int axis, Int index) {
      return select(index < 0, Uint(crossings_of(axis, false).*word), Uint(crossings_of(axis, true).*word));
    };
    return select(leaves_x, along(0, texel.x), along(1, texel.y));
  };
  const Uint fields = of_edge(&Crossings::fields) >> Uint((texel.face << 2) + texel.face);
  static_assert(kCrossingBits == 4 + 1);
  const Int edge = select((of_edge(&Crossings::is_far) >> Uint(texel.face) & 1U) == 0U, Int(0), last);
  const Int forwards = select(leaves_x, min(max(texel.y, 0), last), texel.x);
  const Int along = select((fields & kRunsBackwards) == 0U, forwards, last - forwards);
  const Bool along_x = (fields & kRunsAlongY) == 0U;
  return {select(leaves, Int(fields & 7U), texel.face), select(leaves, select(along_x, along, edge), texel.x),
          select(leaves, select(along_x, edge, along), texel.y)};
}

}  // namespace penumbra::sample
