#pragma once

#include "cuda/runtime/backend.h"
#include "cuda/runtime/device.cuh"

namespace kgtrail::gpu {

struct ResidentGraph {
  Arena arena;
  Graph graph;
  size_t max_degree = 0;
};

}  // namespace kgtrail::gpu
