#include "cpu/kernels/intersection.h"

#include <algorithm>

namespace kgtrail {
namespace {

constexpr size_t kWindow = 32;
// Past this ratio of lengths, searching beats sliding.
constexpr size_t kLopsided = 512;

}  // namespace
}  // namespace kgtrail

#define KGTRAIL_SIMD_SOURCE "cpu/kernels/intersection.simd.h"
#include "core/simd_targets.h"

namespace kgtrail {

uint32_t count_common(Ids first, Ids second) {
  const auto [few, many] = first.size() < second.size() ? std::pair(first, second) : std::pair(second, first);
  if (many.size() >= kWindow && many.size() <= kLopsided * few.size())
    return KGTRAIL_SIMD(count_in_windows)(few, many);
  uint32_t count = 0;
  for (const uint32_t id : few) count += std::binary_search(many.begin(), many.end(), id);
  return count;
}

}  // namespace kgtrail
