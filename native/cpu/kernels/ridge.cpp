#include "cpu/kernels/ridge.h"

#define KGTRAIL_SIMD_SOURCE "cpu/kernels/ridge.simd.h"
#include "core/simd_targets.h"

namespace kgtrail {

float solve_ridge(Matrix gram, float penalty, float* coefficients) {
  return KGTRAIL_SIMD(solve)(gram, penalty, coefficients);
}

}  // namespace kgtrail
