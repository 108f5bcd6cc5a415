// All that is used of CUB, so that the tests' emulation can stand in for it.
#pragma once

#include "core/span.h"

namespace kgtrail::gpu {

// Each value becomes the sum of those before it.
void exclusive_sum(Span<uint32_t> values);

// Sorts each row of `length` keys, the highest first.
void sort_rows_descending(Span<const uint64_t> keys, size_t length, uint64_t* sorted);

}  // namespace kgtrail::gpu
