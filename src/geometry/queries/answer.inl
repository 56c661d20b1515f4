// One query of a batch. `query` is a constant wherever these are called.

// NOLINTBEGIN(modernize-*): OpenCL C compiles this too

PEAKLINE_FUNCTION int32_t volume_of(const Batch* batch, uint64_t index) {
  return batch->volumes != NULL ? batch->volumes[index] : batch->volume;
}

PEAKLINE_FUNCTION Filter filter_of(const Batch* batch, uint64_t index) {
  Filter filter = batch->filter;
  filter.limit = batch->limits != NULL ? batch->limits[index] : filter.limit;
  filter.history += index * filter.history_length;
  return filter;
}

// A GPU stores a hit in one piece only if it knows it to be aligned, and two pieces cost more.
typedef union __attribute__((aligned(16))) AlignedHit {
  Hit hit;
  uint64_t words[2];
} AlignedHit;

PEAKLINE_FUNCTION void store_hit(int query, const Batch* batch, uint64_t index, Hit hit) {
  if (query == query_occluded) {
    ((PEAKLINE_GLOBAL uint8_t*)batch->answers)[index] = hit.triangle != no_triangle ? 1 : 0;
  } else if ((size_t)batch->answers % sizeof(AlignedHit) == 0) {
    const AlignedHit aligned = {hit};
    ((PEAKLINE_GLOBAL AlignedHit*)batch->answers)[index] = aligned;
  } else {
    ((PEAKLINE_GLOBAL Hit*)batch->answers)[index] = hit;
  }
}

PEAKLINE_FUNCTION void answer(int query, const SceneView* scene, const Batch* batch,
                              uint64_t index) {
  const int32_t volume = volume_of(batch, index);
  if (query == query_closest) {
    const Vec3 point = ((PEAKLINE_GLOBAL const Vec3*)batch->inputs)[index];
    ((PEAKLINE_GLOBAL double*)batch->answers)[index] = closest(scene, volume, point);
    return;
  }
  const Ray ray = ((PEAKLINE_GLOBAL const Ray*)batch->inputs)[index];
  if (query == query_contains) {
    ((PEAKLINE_GLOBAL uint8_t*)batch->answers)[index] = contains(scene, volume, ray) ? 1 : 0;
  } else if (query == query_find_volume) {
    ((PEAKLINE_GLOBAL int32_t*)batch->answers)[index] = find_volume(scene, ray);
  } else if (query == query_track) {
    ((PEAKLINE_GLOBAL Track*)batch->answers)[index] =
        track(scene, ray, batch->segments + index * batch->segments_each, batch->segments_each);
  } else {
    store_hit(query, batch, index,
              fire(scene, volume, ray, filter_of(batch, index), query == query_occluded));
  }
}

// NOLINTEND(modernize-*)
