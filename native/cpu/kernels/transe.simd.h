// TransE's scores. See core/simd_targets.h.

template <Metric kMetric>
KGTRAIL_INLINE Vec accumulate(Vec sum, Vec query, Vec tail) {
  if constexpr (kMetric == Metric::kDot) return sum + query * tail;
  const Vec gap = query - tail;
  if constexpr (kMetric == Metric::kL1) return sum + Vec(IntVec(gap) & 0x7fffffff);
  return sum + gap * gap;
}

// query_at(at) gives the query's values at one place of for_lanes.
template <Metric kMetric, class QueryAt>
KGTRAIL_INLINE float score_tail(const Embeddings& embeddings, QueryAt query_at, uint32_t node) {
  const float* tail = embeddings.nodes.row(node);
  Vec sum{};
  for_lanes(embeddings.dim(), [&](auto at) { sum = accumulate<kMetric>(sum, query_at(at), at.load(tail)); });
  return finish_score(kMetric, sum_lanes(sum), embeddings.bias_of(node));
}

template <Metric kMetric>
void score_tails(const Embeddings& embeddings, const float* query, Ids tails, float* scores) {
  for (size_t i = 0; i < tails.size(); ++i) {
    scores[i] = score_tail<kMetric>(
        embeddings, [&](auto at) { return at.load(query); }, tails[i]);
  }
}

template <Metric kMetric>
void score_triples(const Embeddings& embeddings, const Edges& triples, size_t begin, size_t end,
                   float* scores) {
  constexpr size_t kAhead = 8;
  for (size_t i = begin; i < end; ++i) {
    if (i + kAhead < end) {
      prefetch_row(embeddings.nodes, triples.heads[i + kAhead]);
      prefetch_row(embeddings.nodes, triples.tails[i + kAhead]);
    }
    const float *head = embeddings.nodes.row(triples.heads[i]),
                *relation = embeddings.relations.row(triples.relations[i]);
    const auto query_at = [&](auto at) { return at.load(head) + at.load(relation); };
    scores[i] = score_tail<kMetric>(embeddings, query_at, triples.tails[i]);
  }
}

// The sums of kTileRows queries by kTileVectors vectors of tails stay in registers.
constexpr size_t kTileVectors = kLanes == 16 ? 4 : 2;

template <Metric kMetric>
KGTRAIL_INLINE void sum_tile(ConstMatrix queries, const float* tails, float* sums) {
  Vec tile[kTileRows][kTileVectors] = {};
  for (size_t k = 0; k < queries.cols; ++k, tails += kPanelTails) {
#pragma GCC unroll 4
    for (size_t r = 0; r < kTileRows; ++r) {
      const Vec query = splat(queries.row(r)[k]);
#pragma GCC unroll 4
      for (size_t v = 0; v < kTileVectors; ++v) {
        tile[r][v] = accumulate<kMetric>(tile[r][v], query, load(tails + v * kLanes));
      }
    }
  }
#pragma GCC unroll 4
  for (size_t r = 0; r < kTileRows; ++r) {
#pragma GCC unroll 4
    for (size_t v = 0; v < kTileVectors; ++v) store(sums + r * kPanelTails + v * kLanes, tile[r][v]);
  }
}

// `queries` is padded to whole tiles.
template <Metric kMetric>
void score_panel(ConstMatrix queries, const Panel& panel, Matrix scores) {
  for (size_t first = 0; first < scores.rows; first += kTileRows) {
    alignas(64) float sums[kTileRows][kPanelTails];
    for (size_t col = 0; col < scores.cols; col += kTileVectors * kLanes) {
      sum_tile<kMetric>(queries.row_range(first, kTileRows), &panel.values[0][col], &sums[0][col]);
    }
    for (size_t r = 0; r < std::min(kTileRows, scores.rows - first); ++r) {
      float* __restrict row = scores.row(first + r);
      for (size_t j = 0; j < scores.cols; ++j) row[j] = finish_score(kMetric, sums[r][j], panel.bias[j]);
    }
  }
}
