// A line against a node's four boxes, for devices whose threads are scalar.

PEAKLINE_FUNCTION float entry_into(const Line* line, float near_0, float near_1, float near_2,
                                   float far_0, float far_1, float far_2, float from, float limit) {
  const float entry = fmax(fmax(fma(near_0, line->inverse[0], line->near_offset[0]),
                                fma(near_1, line->inverse[1], line->near_offset[1])),
                           fmax(fma(near_2, line->inverse[2], line->near_offset[2]), from));
  const float exit = fmin(fmin(fma(far_0, line->inverse[0], line->far_offset[0]),
                               fma(far_1, line->inverse[1], line->far_offset[1])),
                          fmin(fma(far_2, line->inverse[2], line->far_offset[2]), limit));
  return entry <= exit ? entry : INFINITY;
}

// Like `take_nearest`, for the children that the line meets between `from` and `limit`.
PEAKLINE_FUNCTION uint32_t enter_node(PEAKLINE_GLOBAL const Node* node, const Line* line,
                                      float from, float limit, Pending* stack, uint32_t* size) {
  const Planes n0 = node->planes[line->near_planes[0]];
  const Planes n1 = node->planes[line->near_planes[1]];
  const Planes n2 = node->planes[line->near_planes[2]];
  const Planes f0 = node->planes[line->near_planes[0] ^ 1U];
  const Planes f1 = node->planes[line->near_planes[1] ^ 1U];
  const Planes f2 = node->planes[line->near_planes[2] ^ 1U];
  Planes entries;
  entries.x = entry_into(line, n0.x, n1.x, n2.x, f0.x, f1.x, f2.x, from, limit);
  entries.y = entry_into(line, n0.y, n1.y, n2.y, f0.y, f1.y, f2.y, from, limit);
  entries.z = entry_into(line, n0.z, n1.z, n2.z, f0.z, f1.z, f2.z, from, limit);
  entries.w = entry_into(line, n0.w, n1.w, n2.w, f0.w, f1.w, f2.w, from, limit);
  return take_nearest(node, entries, stack, size);
}
