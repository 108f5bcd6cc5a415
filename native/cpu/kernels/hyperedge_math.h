// The conventions of hyperedge.h that every device must share.
#pragma once

#include <cmath>
#include <cstddef>

#include "core/host_device.h"

namespace kgtrail {

KGTRAIL_HOST_DEVICE inline float attention_scale(std::size_t head_width) {
  return 1.0f / sqrtf(static_cast<float>(head_width));
}

// `weights` is null for the mean of a hyperedge's `size` members.
KGTRAIL_HOST_DEVICE inline float member_weight(const float* weights, std::size_t member, std::size_t size) {
  return weights != nullptr ? weights[member] : 1.0f / static_cast<float>(size);
}

}  // namespace kgtrail
