// The ray as the triangle test sees it, with the same bits as rays/line.inl gives.

#include "exact.glsl"

// Its axes are rotated so that the direction is longest along the last.
struct Line {
  uvec3 axes;
  dvec2 shear;
  bool is_forward;
};

dvec3 rotated(dvec3 vector, uint last) {
  return last == 2 ? vector : (last == 1 ? vector.zxy : vector.yzx);
}

Line make_line(dvec3 direction) {
  const double longest = largest_magnitude(direction);
  const uint last = abs(direction.z) == longest ? 2 : (abs(direction.y) == longest ? 1 : 0);
  const dvec3 along = rotated(direction, last);
  const double inverse = 1 / along.z;
  return Line(uvec3(last == 2 ? 0 : last + 1, last == 0 ? 2 : last - 1, last),
              dvec2(quotient(along.x, along.z, inverse), quotient(along.y, along.z, inverse)),
              along.z > 0);
}

double stretch_of(Line line) {
  precise double square = (1 + line.shear.x * line.shear.x) + line.shear.y * line.shear.y;
  return line.is_forward ? root(square) : -root(square);
}
