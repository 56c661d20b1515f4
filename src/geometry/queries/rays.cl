// The kernels around the shared ray code. An array that was not given has a null buffer.

#define SPAN(type, name) global type *name, ulong name##_first
#define START(name) (name == NULL ? NULL : name + name##_first)
#define FRAME_PARAMETERS double centre_x, double centre_y, double centre_z, double scale
#define FRAME .centre = {centre_x, centre_y, centre_z}, .scale = scale

#ifndef QUERY

kernel void plan_piece(FRAME_PARAMETERS, SPAN(const double, inputs), uint width, uint count,
                       uint bits, SPAN(BinPlan, plan)) {
  const SceneView scene = {FRAME};
  plan[plan_first] = plan_bins(&scene, inputs + inputs_first, width, count, bits);
}

kernel void count_bins(FRAME_PARAMETERS, SPAN(const BinPlan, plan), SPAN(const double, inputs),
                       uint width, uint count, SPAN(uint, bins), SPAN(uint, sizes)) {
  const SceneView scene = {FRAME};
  const size_t index = get_global_id(0);
  if (index < count) {
    const uint bin =
        bin_of(&scene, plan + plan_first, inputs + inputs_first + index * width, width);
    bins[bins_first + index] = bin;
    atomic_inc(sizes + sizes_first + bin);
  }
}

kernel void fill_bins(SPAN(const uint, bins), uint count, SPAN(uint, starts), SPAN(uint, order)) {
  const uint index = get_global_id(0);
  if (index < count) {
    order[order_first + atomic_inc(starts + starts_first + bins[bins_first + index])] = index;
  }
}

#else

// The scene's arrays are whole buffers.
kernel void answer_piece(FRAME_PARAMETERS, SPAN(const Node, nodes), SPAN(const Facet, facets),
                         SPAN(const Row, volume_rows), uint volume_count,
                         SPAN(const Row, surface_rows), uint surface_count, uint root_of_triangles,
                         uint root_of_volumes, SPAN(const double, inputs), SPAN(const int, volumes),
                         int volume, SPAN(const double, limits), double limit,
                         SPAN(const uint, history), uint history_length, int orientation,
                         SPAN(uchar, answers), SPAN(Segment, segments), uint segments_each,
                         ulong first, uint count, SPAN(const uint, order)) {
  const SceneView scene = {nodes,           facets,       facets,        volume_rows,
                           surface_rows,    volume_count, surface_count, root_of_triangles,
                           root_of_volumes, FRAME};
  const Batch batch = {inputs + inputs_first,
                       START(volumes),
                       START(limits),
                       answers + answers_first,
                       START(segments),
                       {orientation, limit, START(history), history_length},
                       volume,
                       segments_each};
  const uint place = get_global_id(0);
  if (place < count) {
    answer(QUERY, &scene, &batch, first + (order != NULL ? order[order_first + place] : place));
  }
}

#endif
