// The ground is one plain surface, on which the eye finds the faintest blotch. So its shares are blurred twice.

uniform sampler2D ground_shares;
out vec4 shares_out;

vec4 shares_beside(vec2 offset) { return textureLod(ground_shares, (gl_FragCoord.xy + offset) * picture.xy, 0.0); }

#if SUBJECT == BLUR_GROUND
// One period of the pattern. Along each axis, three bilinear look-ups weigh five pixels as 1, 2, 2, 2, 1.
void main() {
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 9; ++i) {
    ivec2 side = ivec2(i % 3, i / 3) - 1;
    sum += shares_beside(vec2(side) * (4.0 / 3.0)) * float((2 + abs(side.x)) * (2 + abs(side.y)));
  }
  shares_out = sum / 64.0;
}
#else
// Moves towards the mean of each pair of opposite look-ups, unless that is far off. This leaves slopes and edges as they
// are, and evens out the faint copies of a caster that a limited number of rays makes.
void main() {
  const int kPairs = 8;
  const float kFaint = 0.06;
  vec4 centre = shares_beside(vec2(0.0));
  vec4 change = vec4(0.0);
  vec2 heading = vec2(1.0, 0.0);
  for (int i = 0; i < kPairs; ++i) {
    vec2 offset = heading * vec2(7.0, 4.5) * sqrt((float(i) + 0.7) / float(kPairs));
    vec4 difference = 0.5 * (shares_beside(offset) + shares_beside(-offset)) - centre;
    vec4 excess = difference * difference / (kFaint * kFaint);
    change += difference / (1.0 + excess * excess);
    heading = kGoldenTurn * heading;
  }
  shares_out = centre + change / (float(kPairs) + 0.5);
}
#endif
