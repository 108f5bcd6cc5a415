// Gaussian elimination on the upper triangle, which is Cholesky's method without the roots. In exact
// arithmetic no pivot is below the penalty.
float solve(Matrix gram, float penalty, float* coefficients) {
  const size_t n = gram.rows - 1;
  for (size_t k = 0; k < n; ++k) {
    float* pivot_row = gram.row(k);
    const float pivot = pivot_row[k] + penalty;
    pivot_row[k] = pivot > 0.5f * penalty ? 1 / pivot : 0;
    for (size_t i = k + 1; i <= n; ++i) {
      // Whole vectors from a fixed boundary are faster; what they put below the diagonal is never read.
      const size_t from = i / kLanes * kLanes;
      add_scaled(gram.row(i) + from, -pivot_row[i] * pivot_row[k], pivot_row + from, n + 1 - from);
    }
  }
  for (size_t k = n; k-- > 0;) {
    const float* row = gram.row(k);
    coefficients[k] = (row[n] - dot(row + k + 1, coefficients + k + 1, n - k - 1)) * row[k];
  }
  return penalty + (gram.row(n)[n] > 0 ? gram.row(n)[n] : 0);
}
