// See core/simd_targets.h.

void sum_rows(Span<const float* const> rows, size_t width, float* sum) {
  for_lanes(width, [&](auto at) {
    Vec part{};
    for (const float* row : rows) part += at.load(row);
    at.store(sum, part);
  });
}
