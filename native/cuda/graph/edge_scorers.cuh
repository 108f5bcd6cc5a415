// Step scorers for any graph, whose scores depend on the edge alone. TransE's comes from upload_transe().
#pragma once

#include "cuda/graph/beam.cuh"

namespace kgtrail::gpu {

class ResidentWeights final : public ResidentScorer {
 public:
  void expand(Arena& arena, const Hop& hop) const override;
};

}  // namespace kgtrail::gpu
