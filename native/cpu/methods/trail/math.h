// trail's vector loops. One thread each.
#pragma once

#include "cpu/serving/history.h"

namespace kgtrail {

// A pool sums a row for each course of a history, weighing it by `decay` for every step back in time. Row r
// of `pools` is the pool of the history without course r. There is at least one.
void pool_leave_one_out(History history, ConstMatrix rows, float decay, Matrix pools);

// Turns each x into a quarter of log2(1 + gain |x|), with the sign of x and a gain for each column. It is
// linear between powers of two, as a float's bits are.
void compress(Matrix values, const float* gains);

}  // namespace kgtrail
