// See core/simd_targets.h.

void pool_leave_one_out(History history, ConstMatrix rows, float decay, Matrix pools) {
  for_lanes(rows.cols, [&](auto at) {
    Vec earlier{};
    for (size_t r = 0; r < rows.rows; ++r) {
      at.store(pools.row(r), earlier);
      earlier = history.step(r, decay) * earlier + at.load(rows.row(r));
    }
    Vec later{};
    float weight = 1;
    for (size_t r = rows.rows; r-- > 0; weight *= history.step(r, decay)) {
      // The earlier courses move up a step only if this one was alone at its time.
      const float moved = history.tied(r + 1) ? weight * history.step(r, decay) : weight;
      at.store(pools.row(r), later + moved * at.load(pools.row(r)));
      later += weight * at.load(rows.row(r));
    }
  });
}

void compress(Matrix values, const float* gains) {
  constexpr std::int32_t kMagnitude = 0x7fffffff;
  for_lanes(values.cols, [&](auto at) {
    const Vec gain = at.load(gains);
    for (size_t r = 0; r < values.rows; ++r) {
      const IntVec bits = IntVec(at.load(values.row(r)));
      const IntVec logarithm = IntVec(1 + gain * Vec(bits & kMagnitude)) - IntVec(splat(1));
      const Vec magnitude = __builtin_convertvector(logarithm, Vec) * 0x1p-25f;
      at.store(values.row(r), Vec(IntVec(magnitude) | (bits & ~kMagnitude)));
    }
  });
}
