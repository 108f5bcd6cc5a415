// See core/simd_targets.h.

// Returns whether every row could be scaled.
bool normalise_rows(ConstMatrix from, Matrix to) {
  bool scalable = true;
  for (size_t i = 0; i < from.rows; ++i) {
    const float* row = from.row(i);
    float* unit = to.row(i);
    const float scale = unit_scale(row, from.cols, dot(row, row, from.cols));
    scalable &= !std::isnan(scale);
    for_lanes(from.cols, [&](auto at) { at.store(unit, scale * at.load(row)); });
  }
  return scalable;
}

// Of queries of length 1, in one pass over the vectors as they lie. Returns whether each could be scaled.
bool find_cosines(ConstMatrix vectors, ConstMatrix queries, Matrix cosines) {
  bool scalable = true;
  for (size_t i = 0; i < vectors.rows; ++i) {
    const float* row = vectors.row(i);
    const float scale = unit_scale(row, vectors.cols, dot(row, row, vectors.cols));
    scalable &= !std::isnan(scale);
    for (size_t q = 0; q < queries.rows; ++q)
      cosines.row(q)[i] = scale * dot(row, queries.row(q), vectors.cols);
  }
  return scalable;
}
