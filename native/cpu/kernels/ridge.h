// Small ridge regressions, solved from their Gram matrix.
#pragma once

#include <vector>

#include "core/span.h"

namespace kgtrail {

// `gram` is the upper triangle for n predictors and then the response; it is overwritten. Writes the n
// coefficients and returns the penalised residual sum of squares, at least `penalty`. A Gram matrix with
// entries left out may be indefinite: a predictor that would make it so gets no weight.
float solve_ridge(Matrix gram, float penalty, float* coefficients);

// Of a small definite matrix, so that no pivot is zero. It is found in double precision.
std::vector<float> inverse_of(ConstMatrix matrix);

}  // namespace kgtrail
