// What rays/boxes.inl does, with a node's four boxes in one Highway vector, and the steps that the
// CPU's walks share.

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

// Writes the children that are met and their distances, the nearest last, and returns their number.
// It has no branch, and may write four of each.
PEAKLINE_FUNCTION uint32_t push_in_order(const Node& node, hn::Vec<Four> distances,
                                         hn::Mask<Four> is_met, uint32_t* children,
                                         float* nearest) {
  const Four floats;
  const hn::FixedTag<int32_t, 4> integers;
  const hn::FixedTag<uint32_t, 4> words;
  // Distances sort as integers, with the slot in their last two bits; a box that is missed is -1.
  const auto bits = hn::And(hn::BitCast(integers, distances), hn::Set(integers, 0x7FFFFFFC));
  auto keys = hn::Or(hn::Or(bits, hn::Iota(integers, 0)),
                     hn::BitCast(integers, hn::VecFromMask(floats, hn::Not(is_met))));
  auto partners = hn::Shuffle2301(keys);
  keys = hn::OddEven(hn::Min(keys, partners), hn::Max(keys, partners));
  partners = hn::Shuffle1032(keys);
  keys = hn::ConcatUpperLower(integers, hn::Min(keys, partners), hn::Max(keys, partners));
  static constexpr int32_t middle_swapped[4]{0, 2, 1, 3};
  partners = hn::TableLookupLanes(keys, hn::SetTableIndices(integers, middle_swapped));
  keys = hn::ConcatUpperLower(integers, hn::Min(keys, partners), hn::Max(keys, partners));

  const auto slots = hn::And(keys, hn::Set(integers, 3));
  hn::StoreU(hn::TableLookupLanes(hn::Load(words, node.children), hn::IndicesFromVec(words, slots)),
             words, children);
  hn::StoreU(hn::BitCast(floats, hn::Xor(keys, slots)), floats, nearest);
  return static_cast<uint32_t>(hn::CountTrue(floats, is_met));
}

// Asks memory for a node or a leaf's triangle, with no branch.
PEAKLINE_FUNCTION void fetch_child(const SceneView* scene, uint32_t child) {
  const std::size_t is_leaf = child / leaf_bit;
  // As integers, because no_child is the index of nothing.
  const std::array bases{reinterpret_cast<std::uintptr_t>(scene->nodes),
                         reinterpret_cast<std::uintptr_t>(facet_at(scene, 0))};
  const std::size_t bytes = sizeof(Node) - is_leaf * (sizeof(Node) - sizeof(Facet));
  const std::uintptr_t address = bases[is_leaf] + (child & index_mask) * bytes;
  __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(*-no-int-to-ptr)
  __builtin_prefetch(
      reinterpret_cast<const void*>(address + bytes - 1));  // NOLINT(*-no-int-to-ptr)
}
