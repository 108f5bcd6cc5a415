#include "cpu/kernels/ridge.h"

#include <algorithm>
#include <utility>

#define KGTRAIL_SIMD_SOURCE "cpu/kernels/ridge.simd.h"
#include "core/simd_targets.h"

namespace kgtrail {

float solve_ridge(Matrix gram, float penalty, float* coefficients) {
  return KGTRAIL_SIMD(solve)(gram, penalty, coefficients);
}

std::vector<float> inverse_of(ConstMatrix matrix) {
  const size_t n = matrix.rows;
  std::vector<double> cells(n * n);
  for (size_t i = 0; i < n; ++i) std::copy_n(matrix.row(i), n, &cells[i * n]);
  for (size_t pivot = 0; pivot < n; ++pivot) {
    double* top = &cells[pivot * n];
    const double scale = 1 / std::exchange(top[pivot], 1);
    for (size_t j = 0; j < n; ++j) top[j] *= scale;
    for (size_t i = 0; i < n; ++i) {
      if (i == pivot) continue;
      double* row = &cells[i * n];
      const double factor = std::exchange(row[pivot], 0);
      for (size_t j = 0; j < n; ++j) row[j] -= factor * top[j];
    }
  }
  return {cells.begin(), cells.end()};
}

}  // namespace kgtrail
