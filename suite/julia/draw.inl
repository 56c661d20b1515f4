// From pixels to rays, and from hits to colours. It follows march.inl.

// NOLINTBEGIN(modernize-*, *-implicit-bool-conversion): this is OpenCL C too, and masks take &

/// `right` and `up` are in heights of the picture, from its centre.
PEAKLINE_INLINE Triple eye_ray(Real right, Real up) {
  // The axes of an eye at (1, 2, 8). The reference derives its own.
  const Triple forward = triple_of(-0.12038585F, -0.24077171F, -0.96308682F);
  const Triple rightward = triple_of(0.99227788F, 0, -0.12403473F);
  const Triple upward = triple_of(-0.02986405F, 0.97058178F, -0.23891244F);
  return unit(along(along(forward, right * field_of_view, rightward), up * field_of_view, upward));
}

/// Red, green and blue, from 0 to 1.
PEAKLINE_INLINE void trace(Triple ray, Mask is_wanted, Real* colour) {
  const Triple eye = triple_of(eye_position[0], eye_position[1], eye_position[2]);
  Real reach = reals_of(0);
  const Mask is_set = march(eye, ray, is_wanted, &reach);
  reach = is_set ? reach : quotient(eye.y - floor_height, at_least(least_descent, -ray.y));
  const Triple point = along(eye, reach, ray);
  const Triple normal = normal_of_set(point, is_set);  // up, on the floor

  const Triple light = triple_of(light_position[0], light_position[1], light_position[2]);
  const Triple to_light = unit(along(light, reals_of(-1), point));
  const Real facing = inner(normal, to_light);
  Real shadow_reach = reals_of(0);
  const Mask is_shaded = march(along(point, reals_of(shadow_ray_lift), normal), to_light,
                               is_wanted & (facing > 0.0F), &shadow_reach);
  const Mask is_lit = (facing > 0.0F) & !is_shaded;

  Real gloss = at_least(0, inner(normal, unit(along(to_light, reals_of(-1), ray))));
  PEAKLINE_UNROLL
  for (int squarings = 0; squarings < 5; ++squarings) {
    gloss *= gloss;
  }
  gloss = is_lit ? highlight * gloss : reals_of(0);
  const Real brightness = ambient_light + (is_lit ? (1 - ambient_light) * facing : reals_of(0));
  const Real square = 0.5F * (round_down(point.x) + round_down(point.z));
  const Mask is_even = square == round_down(square);
  const Real haze =
      is_set ? reals_of(0) : quotient(reach * reach, reach * reach + haze_distance * haze_distance);
  PEAKLINE_UNROLL
  for (int i = 0; i < 3; ++i) {
    const Real paving = is_even ? reals_of(floor_colours[0][i]) : reals_of(floor_colours[1][i]);
    const Real lit = (is_set ? reals_of(set_colour[i]) : paving) * brightness + gloss;
    const Real seen = lit + haze * (sky_colour[i] - lit);
    colour[i] = seen < 1.0F ? seen : reals_of(1);
  }
}

/// Draws a pixel in each lane, from pixel `first` of the tile at `left` and `top`. Rays that run
/// together should be alike, so any 8, 16 or 32 pixels in a row make a near square.
PEAKLINE_INLINE void draw_pixels(uint32_t left, uint32_t top, uint32_t first, uint32_t width,
                                 uint32_t height, PEAKLINE_GLOBAL float* picture) {
  const Word pixel = lane_numbers() + first;
  const Word x = left + ((pixel & 3) | ((pixel >> 2) & 4));
  const Word y = top + (((pixel >> 2) & 3) | ((pixel >> 3) & 12));
  const Real scale = quotient(reals_of(1), reals_of((float)height));
  const Triple ray = eye_ray((to_reals(x) - 0.5F * (float)(width - 1)) * scale,
                             (0.5F * (float)(height - 1) - to_reals(y)) * scale);
  Real colour[3];
  trace(ray, (x < width) & (y < height), colour);
  const Word place = 3 * (y * width + x);
  for (int lane = 0; lane < lane_count; ++lane) {
    if (PEAKLINE_LANE(uint32_t, x, lane) < width && PEAKLINE_LANE(uint32_t, y, lane) < height) {
      PEAKLINE_GLOBAL float* channels = picture + PEAKLINE_LANE(uint32_t, place, lane);
      PEAKLINE_UNROLL
      for (int i = 0; i < 3; ++i) {
        channels[i] = PEAKLINE_LANE(float, colour[i], lane);
      }
    }
  }
}

// NOLINTEND(modernize-*, *-implicit-bool-conversion)
