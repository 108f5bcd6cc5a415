// EASE (Steck, 2019): with G the counts of learners who took each pair of courses and P = (G + penalty I)^-1,
// course i weighs -P[i][j] / P[j][j] toward course j. All three steps work on one square matrix, in place.
#pragma once

#include "core/span.h"

namespace kgtrail {

inline constexpr size_t kSweepWidth = 256;

// Writes G + penalty I.
void ease_gram(const Lists& histories, const Lists& learners, float penalty, Matrix matrix);

// One step of symmetric Gauss-Jordan elimination, on up to kSweepWidth pivots from `first`. Once every pivot
// has been swept, the lower triangle is that of -P. It costs what a Cholesky inverse does, nearly all in
// gemm.
void ease_sweep(Matrix matrix, size_t first);

// From the lower triangle of -P to all the weights, with a zero diagonal.
void ease_weights(Matrix matrix);

}  // namespace kgtrail
