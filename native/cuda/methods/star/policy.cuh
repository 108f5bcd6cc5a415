// The forward pass of StAR's actor.
#pragma once

#include "cuda/graph/frontier.cuh"

namespace kgtrail::gpu {

// Transposes each matrix, as gemm() takes it.
PolicyWeights upload(Arena& arena, const PolicyWeights& host);

// A row for each path of the frontier.
ConstMatrix preferences(Arena& arena, const PolicyWeights& policy, const Embeddings& embeddings,
                        const Starts& starts, const Frontier& paths);

// The memory that preferences() takes for each path.
size_t state_bytes(const PolicyWeights& policy);

}  // namespace kgtrail::gpu
