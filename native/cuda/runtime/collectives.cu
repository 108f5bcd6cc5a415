#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>

#include "cuda/runtime/collectives.cuh"
#include "cuda/runtime/device.cuh"

namespace kgtrail::gpu {
namespace {

// CUB is called twice: to learn how much scratch memory it needs, and to do the work.
template <class Call>
void with_scratch(Call call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  Arena arena;
  check(call(arena.array<uint8_t>(bytes + 1).data(), bytes));
}

}  // namespace

void exclusive_sum(Span<uint32_t> values) {
  with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data(), values.data(),
                                         static_cast<int>(values.size()), cudaStreamPerThread);
  });
}

void sort_rows_descending(Span<const uint64_t> keys, size_t length, uint64_t* sorted) {
  const auto rows = static_cast<int>(keys.size() / length);
  Arena arena;
  int* const offsets = arena.array<int>(rows + 1).data();
  for_each(rows + 1, [=] __device__(size_t row) { offsets[row] = static_cast<int>(row * length); });
  with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceSegmentedRadixSort::SortKeysDescending(scratch, bytes, keys.data(), sorted,
                                                             static_cast<int>(keys.size()), rows, offsets,
                                                             offsets + 1, 0, 64, cudaStreamPerThread);
  });
}

}  // namespace kgtrail::gpu
