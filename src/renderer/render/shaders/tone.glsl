// From light without bounds to what a screen can show. Both are linear: the target encodes sRGB after it has blended.

// Above the knee, the brightest channel nears 1 and the colour pales, but its hue stays. This is the shoulder of
// Khronos's PBR Neutral.
vec3 with_shoulder(vec3 color) {
  const float kKnee = 0.76, kRoom = 1.0 - kKnee;
  float peak = max(brightest(color), kKnee);
  float shown = 1.0 - kRoom * kRoom / (peak + kRoom - kKnee);
  return mix(vec3(shown), color * (shown / peak), 1.0 / (0.15 * (peak - shown) + 1.0));
}

vec3 tone_mapped(vec3 color) {
#if LINEAR_COLOR
  return color;
#elif TONE_MAPPING == PHOTO
  // The grey that every surface reflects is taken out of dark and rich colours. From middle grey on nothing is.
  float least = min(color.r, min(color.g, color.b));
  return with_shoulder(color - 0.55 * least * square(square(max(1.0 - 2.0 * least, 0.0))));
#elif TONE_MAPPING == NEUTRAL
  float least = min(color.r, min(color.g, color.b));
  return with_shoulder(color - (least < 0.08 ? least - 6.25 * least * least : 0.04));
#elif TONE_MAPPING == FILMIC
  // Narkowicz's fit of the ACES curve.
  color *= 0.6;
  return min(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14), 1.0);
#else
  return min(color, 1.0);
#endif
}
