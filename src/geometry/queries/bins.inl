// Sorts a batch roughly, so that rays traced together visit the same nodes. Only speed depends on
// it. An input is `width` doubles: a point, or a ray.

// NOLINTBEGIN(modernize-*): OpenCL C compiles this too

PEAKLINE_FUNCTION float clamped(float value, float low, float high) {
  const float raised = value > low ? value : low;  // NaN gives `low`
  return raised < high ? raised : high;
}

// The origin in the frame, and the direction on an unfolded octahedron, all within [-1, 1].
PEAKLINE_FUNCTION void locate(const SceneView* scene, PEAKLINE_GLOBAL const double* input,
                              uint32_t width, float* place) {
  const Vec3 origin = in_frame(scene, *(PEAKLINE_GLOBAL const Vec3*)input);
  place[0] = clamped((float)origin.x, -1, 1);
  place[1] = clamped((float)origin.y, -1, 1);
  place[2] = clamped((float)origin.z, -1, 1);
  place[3] = 0;
  place[4] = 0;
  if (width > 3) {
    const float x = (float)input[3];
    const float y = (float)input[4];
    const float z = (float)input[5];
    const float shrink = 1 / (fabs(x) + fabs(y) + fabs(z));
    const float fold = (fabs(z) - z) / 2 * shrink;
    place[3] = clamped(x * shrink + copysign(fold, x), -1, 1);
    place[4] = clamped(y * shrink + copysign(fold, y), -1, 1);
  }
}

// Gives each bit to the coordinate in which a sample of the batch is then most spread.
PEAKLINE_FUNCTION BinPlan plan_bins(const SceneView* scene, PEAKLINE_GLOBAL const double* inputs,
                                    uint32_t width, uint32_t count, uint32_t bits) {
  BinPlan plan = {{1, 1, 1, 1, 1}, {0}, {0}, {0}, 0};
  float high[5] = {-1, -1, -1, -1, -1};
  const uint32_t samples = 64;
  for (uint32_t sample = 0; sample < samples; ++sample) {
    float place[5];
    const uint32_t scattered = sample * 0x9E3779B9U;
    locate(scene, inputs + ((uint64_t)scattered * count >> 32U) * width, width, place);
    for (int axis = 0; axis < 5; ++axis) {
      plan.low[axis] = place[axis] < plan.low[axis] ? place[axis] : plan.low[axis];
      high[axis] = place[axis] > high[axis] ? place[axis] : high[axis];
    }
  }
  // How far apart rays end up for a difference in direction, against one in origin.
  const float reach = 0.7F;
  float spread[5];
  float cells[5];
  for (int axis = 0; axis < 5; ++axis) {
    // The rest of the batch reaches a little further, and would crowd the outermost cells.
    const float beyond = (high[axis] - plan.low[axis]) / 12;
    plan.low[axis] = clamped(plan.low[axis] - beyond, -1, 1);
    high[axis] = clamped(high[axis] + beyond, -1, 1);
    spread[axis] = (high[axis] - plan.low[axis]) * (axis < 3 ? 1 : reach);
    cells[axis] = 1;
  }
  for (uint32_t bit = bits; bit-- > 0;) {
    int widest = 0;
    for (int axis = 1; axis < 5; ++axis) {
      widest = spread[axis] > spread[widest] ? axis : widest;
    }
    plan.bits[widest] |= 1U << bit;
    spread[widest] /= 2;
    cells[widest] *= 2;
  }
  for (int axis = 0; axis < 5; ++axis) {
    plan.cells_per_unit[axis] = cells[axis] / (high[axis] - plan.low[axis]);
    plan.last_cell[axis] = cells[axis] - 1;
    plan.spread = spread[axis] > plan.spread ? spread[axis] : plan.spread;
  }
  return plan;
}

PEAKLINE_FUNCTION uint32_t cell_of(PEAKLINE_GLOBAL const BinPlan* plan, int axis, float place) {
  return (uint32_t)(int32_t)clamped((place - plan->low[axis]) * plan->cells_per_unit[axis], 0,
                                    plan->last_cell[axis]);
}

// What a cell along one axis adds to a bin's number.
PEAKLINE_FUNCTION uint32_t bits_of(PEAKLINE_GLOBAL const BinPlan* plan, int axis, uint32_t cell) {
  uint32_t bits = 0;
  for (uint32_t left = plan->bits[axis]; left != 0; left &= left - 1, cell >>= 1U) {
    bits |= (left & (0U - left)) * (cell & 1U);
  }
  return bits;
}

PEAKLINE_FUNCTION uint32_t bin_of(const SceneView* scene, PEAKLINE_GLOBAL const BinPlan* plan,
                                  PEAKLINE_GLOBAL const double* input, uint32_t width) {
  float place[5];
  locate(scene, input, width, place);
  uint32_t bin = 0;
  for (int axis = 0; axis < 5; ++axis) {
    bin |= bits_of(plan, axis, cell_of(plan, axis, place[axis]));
  }
  return bin;
}

// NOLINTEND(modernize-*)
