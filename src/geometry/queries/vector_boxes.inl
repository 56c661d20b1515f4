// What rays/boxes.inl does, with a node's four boxes in one Highway vector.

using Four = hn::FixedTag<float, 4>;

// Which of the boxes the line meets between `from` and `limit`, and where it enters them.
PEAKLINE_FUNCTION hn::Mask<Four> meet_boxes(const Node* node, const Line* line, float from,
                                            float limit, hn::Vec<Four>& entries) {
  const Four four;
  entries = hn::Set(four, from);
  auto exits = hn::Set(four, limit);
  for (int axis = 0; axis < 3; ++axis) {
    const auto inverse = hn::Set(four, line->inverse[axis]);
    const auto near = hn::Load(four, &node->planes[line->near_planes[axis]].x);
    const auto far = hn::Load(four, &node->planes[line->near_planes[axis] ^ 1U].x);
    entries = hn::Max(hn::MulAdd(near, inverse, hn::Set(four, line->near_offset[axis])), entries);
    exits = hn::Min(hn::MulAdd(far, inverse, hn::Set(four, line->far_offset[axis])), exits);
  }
  return hn::Le(entries, exits);
}

PEAKLINE_FUNCTION uint32_t enter_node(const Node* node, const Line* line, float from, float limit,
                                      Pending* stack, uint32_t* size) {
  const Four four;
  auto entries = hn::Zero(four);
  const auto is_met = meet_boxes(node, line, from, limit, entries);
  uint8_t mask_bytes[8];
  hn::StoreMaskBits(four, is_met, mask_bytes);
  const unsigned met = mask_bytes[0];
  if (met == 0) {
    return no_child;
  }
  // Most nodes have one or two children on the line, which need no sorting network.
  const int first = std::countr_zero(met);
  const unsigned others = met & (met - 1);
  if (others == 0) {
    return node->children[first];
  }
  alignas(16) float nearest[4];
  hn::Store(hn::IfThenElse(is_met, entries, hn::Set(four, INFINITY)), four, nearest);
  if ((others & (others - 1)) != 0) {
    return take_nearest(node, {nearest[0], nearest[1], nearest[2], nearest[3]}, stack, size);
  }
  const int second = std::countr_zero(others);
  const int nearer = nearest[second] < nearest[first] ? second : first;
  const int farther = first + second - nearer;
  stack[(*size)++] = {node->children[farther], nearest[farther]};
  return node->children[nearer];
}
