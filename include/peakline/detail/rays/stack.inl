// The children that a walk through a tree has yet to visit.

// NOLINTBEGIN(modernize-*): OpenCL C compiles this too

// The newest that may be within `limit`, or no_child.
PEAKLINE_FUNCTION uint32_t pop_within(const Pending* stack, uint32_t* size, float limit) {
  while (*size != 0) {
    const Pending pending = stack[--*size];
    if (pending.nearest <= limit) {
      return pending.child;
    }
  }
  return no_child;
}

PEAKLINE_FUNCTION void order_pair(Pending* nearer, Pending* farther) {
  const Pending first = *nearer;
  const Pending second = *farther;
  const bool swaps = second.nearest < first.nearest;
  nearer->child = swaps ? second.child : first.child;
  nearer->nearest = swaps ? second.nearest : first.nearest;
  farther->child = swaps ? first.child : second.child;
  farther->nearest = swaps ? first.nearest : second.nearest;
}

PEAKLINE_FUNCTION void push_if_reached(Pending pending, Pending* stack, uint32_t* size) {
  if (pending.nearest < INFINITY) {
    stack[(*size)++] = pending;
  }
}

// Returns the nearest child or no_child, and pushes the others so that nearer ones come off first.
// A child at infinity is not reached.
PEAKLINE_FUNCTION uint32_t take_nearest(PEAKLINE_GLOBAL const Node* node, Planes nearest,
                                        Pending* stack, uint32_t* size) {
  Pending a = {node->children[0], nearest.x};
  Pending b = {node->children[1], nearest.y};
  Pending c = {node->children[2], nearest.z};
  Pending d = {node->children[3], nearest.w};
  order_pair(&a, &b);
  order_pair(&c, &d);
  order_pair(&a, &c);
  order_pair(&b, &d);
  order_pair(&b, &c);
  push_if_reached(d, stack, size);
  push_if_reached(c, stack, size);
  push_if_reached(b, stack, size);
  return a.nearest < INFINITY ? a.child : (uint32_t)no_child;
}

// NOLINTEND(modernize-*)
