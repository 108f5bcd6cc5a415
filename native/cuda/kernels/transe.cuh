#pragma once

#include "cpu/kernels/transe.h"
#include "cuda/kernels/gemm.cuh"
#include "cuda/runtime/warp.cuh"

namespace kgtrail::gpu {

inline Embeddings upload(Arena& arena, const Embeddings& host) {
  return {arena.upload(host.nodes), arena.upload(host.relations), arena.upload(host.bias)};
}

// By this lane's team.
__device__ inline float score_triple(const Embeddings& embeddings, Metric metric, uint32_t head,
                                     uint32_t relation, uint32_t tail) {
  const float *h = embeddings.nodes.row(head), *r = embeddings.relations.row(relation),
              *t = embeddings.nodes.row(tail);
  const float sum = team_sum(embeddings.dim(), [&](size_t d) {
    const float query = h[d] + r[d];
    if (metric == Metric::kDot) return metric_term<Metric::kDot>(query, t[d]);
    return metric == Metric::kL1 ? metric_term<Metric::kL1>(query, t[d])
                                 : metric_term<Metric::kL2>(query, t[d]);
  });
  return finish_score(metric, sum, embeddings.bias_of(tail));
}

}  // namespace kgtrail::gpu
