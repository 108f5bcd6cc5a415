// sum = the sum of weight_at(i) * row_at(i). Up to four vectors of it at a time stay in registers.
template <class RowAt, class WeightAt>
KGTRAIL_INLINE void weighted_sum(size_t count, RowAt row_at, WeightAt weight_at, float* sum, size_t dim) {
  constexpr size_t kVectors = 4;
  size_t col = 0;
  for (; col + kVectors * kLanes <= dim; col += kVectors * kLanes) {
    Vec parts[kVectors] = {};
    for (size_t i = 0; i < count; ++i) {
      const float* row = row_at(i) + col;
      for (size_t v = 0; v < kVectors; ++v) parts[v] += weight_at(i) * load(row + v * kLanes);
    }
    for (size_t v = 0; v < kVectors; ++v) store(sum + col + v * kLanes, parts[v]);
  }
  for_lanes(dim - col, [&](auto at) {
    Vec part{};
    for (size_t i = 0; i < count; ++i) part += weight_at(i) * at.load(row_at(i) + col);
    at.store(sum + col, part);
  });
}
