// TransE's scalar logic, shared by the CPU and CUDA kernels.
#pragma once

#include <cmath>

#include "core/host_device.h"

namespace kgtrail {

// How near head + relation is to a tail: their dot product plus the tail's bias, or minus their distance.
enum class Metric { kDot, kL1, kL2 };

// From the sum, over the dimensions, of products (kDot), absolute gaps (kL1) or squared gaps (kL2).
KGTRAIL_HOST_DEVICE inline float finish_score(Metric metric, float sum, float bias) {
  if (metric == Metric::kDot) return sum + bias;
  return metric == Metric::kL1 ? -sum : -sqrtf(sum);
}

}  // namespace kgtrail
