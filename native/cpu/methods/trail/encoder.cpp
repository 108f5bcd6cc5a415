#include "cpu/methods/trail/encoder.h"

#include <algorithm>
#include <cmath>

#include "cpu/kernels/rows.h"
#include "cpu/methods/trail/math.h"

namespace kgtrail {
namespace {

// Gives a pool of unrelated vectors the length of one of them.
float pool_scale(float decay, size_t courses) {
  float squares = 0;
  for (size_t i = 0; i < courses; ++i) squares = squares * decay * decay + 1;
  return 1 / std::sqrt(squares);
}

}  // namespace

Matrix Encoder::pools(size_t rows) {
  return scratch_matrix(pools_, rows, weights_.decays.size() * weights_.vectors.cols);
}

ConstMatrix Encoder::forward(ConstMatrix pools) {
  const Matrix learners = scratch_matrix(learners_, pools.rows, weights_.vectors.cols);
  network_.forward(pools, learners, hidden_);
  return learners;
}

ConstMatrix Encoder::encode(Span<const Ids> histories) {
  const Matrix pooled = pools(histories.size());
  std::fill_n(pooled.data, pooled.rows * pooled.cols, 0.0f);
  for (size_t i = 0; i < histories.size(); ++i) {
    pulls_.resize(histories[i].size());
    float* pool = pooled.row(i);
    for (const float decay : weights_.decays) {
      float pull = pool_scale(decay, pulls_.size());
      for (size_t place = pulls_.size(); place-- > 0; pull *= decay) pulls_[place] = pull;
      add_rows(weights_.vectors, histories[i], pulls_.data(), pool);
      pool += weights_.vectors.cols;
    }
  }
  return forward(pooled);
}

ConstMatrix Encoder::encode_leave_one_out(Ids history) {
  const size_t dim = weights_.vectors.cols;
  const Matrix pooled = pools(history.size());
  const Matrix rows = scratch_matrix(rows_, history.size(), dim);
  for (size_t pool = 0; pool < weights_.decays.size(); ++pool) {
    const float scale = pool_scale(weights_.decays[pool], history.size() - 1);
    for (size_t i = 0; i < history.size(); ++i) {
      const float* vector = weights_.vectors.row(history[i]);
      std::transform(vector, vector + dim, rows.row(i), [=](float value) { return scale * value; });
    }
    pool_leave_one_out(rows, weights_.decays[pool], pooled.col_range(pool * dim, dim));
  }
  return forward(pooled);
}

}  // namespace kgtrail
