// trail's vector loops. One thread each.
#pragma once

#include "core/span.h"

namespace kgtrail {

// A pool sums rows, weighing each by `decay` for every row after it. Row r of `pools` is the pool of all
// `rows` but row r, the earlier ones each having moved up a step. There is at least one.
void pool_leave_one_out(ConstMatrix rows, float decay, Matrix pools);

// Turns each x into a quarter of log2(1 + gain |x|), with the sign of x and a gain for each column. It is
// linear between powers of two, as a float's bits are.
void compress(Matrix values, const float* gains);

}  // namespace kgtrail
