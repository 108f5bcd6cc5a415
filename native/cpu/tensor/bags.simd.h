#include "cpu/kernels/weighted_sum.simd.h"

void pool_bag(ConstMatrix table, Ids ids, const float* weights, float* sum) {
  const auto row_at = [&](size_t i) { return table.row(ids[i]); };
  const auto weight_at = [&](size_t i) { return weights == nullptr ? 1 : weights[i]; };
  weighted_sum(ids.size(), row_at, weight_at, sum, table.cols);
}

void sum_shares(Span<const Share> shares, float* sum, size_t dim) {
  const auto row_at = [&](size_t i) { return shares[i].vector; };
  const auto weight_at = [&](size_t i) { return shares[i].weight; };
  weighted_sum(shares.size(), row_at, weight_at, sum, dim);
}
