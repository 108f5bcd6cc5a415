// See core/simd_targets.h.

// Writes the keys of the scores above `threshold`, and returns how many.
size_t collect_above(Floats scores, uint32_t first, float threshold, uint64_t* keys) {
  constexpr size_t kRun = 64;  // scores behind one word of bits, and so behind one hard branch
  const Vec bar = splat(threshold);
  const uint64_t* const start = keys;
  for (size_t run = 0; run < scores.size(); run += kRun) {
    const float* values = scores.data() + run;
    uint64_t bits = 0;
    const auto compare = [&](auto at) {
      bits |= uint64_t{greater_bits(at.keep(at.load(values), threshold), bar)} << at.index;
    };
    run + kRun <= scores.size() ? for_lanes(kRun, compare) : for_lanes(scores.size() - run, compare);
    for (; bits != 0; bits &= bits - 1) {
      const uint32_t lane = __builtin_ctzll(bits);
      *keys++ = rank_key(values[lane], first + run + lane);
    }
  }
  return keys - start;
}
