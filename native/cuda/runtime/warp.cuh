// What the lanes of a warp do together. All 32 must make each call.
#pragma once

#include "cuda/runtime/device.cuh"

namespace kgtrail::gpu {

inline constexpr unsigned kAllLanes = 0xffffffff;

// Eight lanes read one row: a whole 32-byte sector a load, and only three shuffles a sum.
inline constexpr unsigned kTeam = 8;

__device__ inline unsigned lane() { return threadIdx.x % kWarp; }

// Over each group of kLanes neighbouring lanes.
template <unsigned kLanes = kWarp, class T>
__device__ T sum_lanes(T value) {
  for (unsigned gap = kLanes / 2; gap > 0; gap /= 2) value += __shfl_xor_sync(kAllLanes, value, gap);
  return value;
}

__device__ inline float max_lanes(float value) {
  for (unsigned gap = kWarp / 2; gap > 0; gap /= 2)
    value = fmaxf(value, __shfl_xor_sync(kAllLanes, value, gap));
  return value;
}

// The sum of term(d) for d below `count`, by this lane's team.
template <class Term>
__device__ float team_sum(size_t count, Term term) {
  float sum = 0;
  for (size_t d = lane() % kTeam; d < count; d += kTeam) sum += term(d);
  return sum_lanes<kTeam>(sum);
}

// Numbers the lanes that vote yes, from `count` on, and adds them to `count`.
__device__ inline uint32_t take_place(bool vote, uint32_t& count) {
  const unsigned votes = __ballot_sync(kAllLanes, vote);
  const uint32_t place = count + __popc(votes & ((1U << lane()) - 1));
  count += __popc(votes);
  return place;
}

}  // namespace kgtrail::gpu
