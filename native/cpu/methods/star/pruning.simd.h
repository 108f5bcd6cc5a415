// See core/simd_targets.h.

// Four rows at a time: they share the loads of the query, and their cache misses overlap.
void cosine_rows(ConstMatrix table, Ids ids, const float* query, float* out) {
  constexpr size_t kGroup = 4, kAhead = 12;
  const float query_square = dot(query, query, table.cols);
  for (size_t first = 0; first < ids.size(); first += kLanes) {
    const size_t count = std::min(kLanes, ids.size() - first);
    float dots[kLanes], squares[kLanes];
    for (size_t i = 0; i < count; i += kGroup) {
      const float* rows[kGroup];
      for (size_t j = 0; j < kGroup; ++j) rows[j] = table.row(ids[first + std::min(i + j, count - 1)]);
      for (size_t j = first + i + kAhead; j < std::min(first + i + kAhead + kGroup, ids.size()); ++j) {
        prefetch_row(table, ids[j]);
      }
      Vec dot_sums[kGroup] = {}, square_sums[kGroup] = {};
      for_lanes(table.cols, [&](auto at) {
        const Vec part = at.load(query);
        for (size_t j = 0; j < kGroup; ++j) {
          const Vec row = at.load(rows[j]);
          dot_sums[j] += part * row;
          square_sums[j] += row * row;
        }
      });
      for (size_t j = 0; j < kGroup; ++j) {
        dots[i + j] = sum_lanes(dot_sums[j]);
        squares[i + j] = sum_lanes(square_sums[j]);
      }
    }
    for (size_t i = 0; i < count; ++i) out[first + i] = cosine_of(dots[i], squares[i], query_square);
  }
}

// Bisects for the cut, since counting is a few vector instructions and a selection is all branches.
Cut find_cut(Floats scores, size_t most, uint32_t* keys) {
  const size_t count = scores.size();
  uint32_t low = kNone, high = 0;
  for (size_t i = 0; i < count; ++i) {
    keys[i] = score_order(scores[i]);
    low = std::min(low, keys[i]);
    high = std::max(high, keys[i]);
  }
  uint32_t above_high = 0;
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    uint32_t above = 0;
    for (size_t i = 0; i < count; ++i) above += keys[i] > middle;
    if (above == most) return {middle, 0};
    if (above > most) {
      low = middle + 1;
    } else {
      high = middle;
      above_high = above;
    }
  }
  return {high, most - above_high};
}
