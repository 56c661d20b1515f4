// Every volume along a line.
//
// The crossings of all triangles are taken in order of distance from the one origin, and a ledger
// counts each volume's entries and exits. Crossings at one distance may come in any order, and
// volumes may touch or overlap: if they are closed, the ledger balances by the end.

// NOLINTBEGIN(modernize-*,performance-enum-size): OpenCL C compiles this too

enum { ledger_capacity = 16 };

typedef struct Ledger {
  int32_t volumes[ledger_capacity];
  int depths[ledger_capacity];  // entries less exits, never 0
  int count;
  int32_t dropped;  // a volume for which there was no room
} Ledger;

PEAKLINE_FUNCTION void record(Ledger* ledger, int32_t volume, int change) {
  int at = 0;
  while (at < ledger->count && ledger->volumes[at] != volume) {
    ++at;
  }
  if (at == ledger_capacity) {
    ledger->dropped = volume;
  } else if (at == ledger->count) {
    ledger->volumes[at] = volume;
    ledger->depths[at] = change;
    ++ledger->count;
  } else if (ledger->depths[at] + change != 0) {
    ledger->depths[at] += change;
  } else {
    --ledger->count;
    ledger->volumes[at] = ledger->volumes[ledger->count];
    ledger->depths[at] = ledger->depths[ledger->count];
  }
}

// The lowest id that the line is in, as `find_volume` would choose.
PEAKLINE_FUNCTION int32_t present_volume(const Ledger* ledger) {
  int32_t lowest = complement;
  for (int at = 0; at < ledger->count; ++at) {
    if (ledger->depths[at] > 0 && (lowest == complement || ledger->volumes[at] < lowest)) {
      lowest = ledger->volumes[at];
    }
  }
  return lowest;
}

// Moves on to the next crossing by distance and then triangle. Past the last, the sense is 0.
PEAKLINE_FUNCTION void advance(const SceneView* scene, const Line* line, Crossing* crossing,
                               uint32_t* triangle, Pending* stack) {
  const double passed = crossing->distance;
  const uint32_t passed_triangle = *triangle;
  const float from = (float)(passed * scene->scale);
  float limit = INFINITY;
  uint32_t size = 0;
  crossing->distance = INFINITY;
  crossing->sense = 0;
  for (uint32_t leaf = scene->root_of_triangles;
       (leaf = next_leaf(scene, line, leaf, from, limit, stack, &size)) != no_child;
       leaf = no_child) {
    const Crossing next = cross_leaf(scene, line, leaf);
    const uint32_t index = leaf & index_mask;
    if (next.sense != 0 && is_before(passed, passed_triangle, next.distance, index) &&
        is_before(next.distance, index, crossing->distance, *triangle)) {
      *crossing = next;
      *triangle = index;
      limit = (float)(next.distance * scene->scale);
    }
  }
}

PEAKLINE_FUNCTION void record_crossing(Ledger* ledger, Row surface, int sense) {
  if (surface.first != complement) {
    record(ledger, surface.first, -sense);
  }
  if (surface.second != complement) {
    record(ledger, surface.second, sense);
  }
}

PEAKLINE_FUNCTION bool bounds(Row surface, int32_t volume) {
  return surface.first == volume || surface.second == volume;
}

PEAKLINE_FUNCTION Track track(const SceneView* scene, Ray ray, PEAKLINE_GLOBAL Segment* segments,
                              uint32_t capacity) {
  Track result = {0, unknown_volume};
  if (!is_valid(ray)) {
    return result;
  }
  const Line line = make_line(scene, ray);
  Pending stack[stack_capacity];
  uint32_t size = 0;
  Ledger ledger;
  ledger.count = 0;
  ledger.dropped = complement;
  int32_t holder = complement;
  for (uint32_t start = scene->root_of_volumes;
       (holder = next_holder(scene, &line, start, stack, &size)) != complement; start = no_child) {
    record(&ledger, holder, 1);
  }

  // A gap no longer than this, as between volumes that touch, is rounding error and no segment.
  const double sliver = 0x1p-44 * (1 / scene->scale + largest_magnitude(ray.origin) +
                                   largest_magnitude(scene->centre));
  Crossing crossing = {0, 0};
  uint32_t triangle = no_triangle;
  // The last segment's volume, if it ended at a neighbour's surface and its own may be as near.
  int32_t unsettled = unknown_volume;
  for (double start = 0;;) {
    advance(scene, &line, &crossing, &triangle, stack);
    if (crossing.sense == 0) {
      break;
    }
    const Row surface =
        *find_row(scene->surfaces, scene->surface_count, surface_of(scene, triangle));
    const Segment segment = {crossing.distance - start, present_volume(&ledger), surface.id};
    record_crossing(&ledger, surface, crossing.sense);
    if (present_volume(&ledger) != segment.volume && segment.length > sliver) {
      if (result.segments < capacity) {
        segments[result.segments] = segment;
      }
      ++result.segments;
      start = crossing.distance;
      unsettled = bounds(surface, segment.volume) ? (int32_t)unknown_volume : segment.volume;
    } else if (segment.length <= sliver && bounds(surface, unsettled) &&
               result.segments <= capacity) {
      segments[result.segments - 1].surface = surface.id;
      unsettled = unknown_volume;
    }
  }
  result.lost_in = ledger.count != 0 ? ledger.volumes[0] : ledger.dropped;
  return result;
}

// NOLINTEND(modernize-*,performance-enum-size)
