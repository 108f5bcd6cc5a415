#include "cpu/methods/baselines/ease.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/parallel.h"
#include "cpu/kernels/gemm.h"
#include "cpu/kernels/ridge.h"

namespace kgtrail {
namespace {

constexpr size_t kRowsPerChunk = 384;
constexpr size_t kTile = 32;

float& lower(Matrix matrix, size_t i, size_t j) { return matrix.row(std::max(i, j))[std::min(i, j)]; }

}  // namespace

void ease_gram(const Lists& histories, const Lists& learners, float penalty, Matrix matrix) {
  parallel_for(matrix.rows, 16, [&](Chunk chunk) {
    for (size_t course = chunk.begin; course < chunk.end; ++course) {
      float* row = matrix.row(course);
      std::fill_n(row, matrix.cols, 0.0f);
      for (const uint32_t learner : learners[course]) {
        for (const uint32_t other : histories[learner]) ++row[other];
      }
      row[course] += penalty;
    }
  });
}

// With C the pivots' columns and D their block: A -= C D^-1 C', then C = C D^-1 and D = -D^-1.
void ease_sweep(Matrix matrix, size_t first) {
  const size_t n = matrix.rows;
  const size_t width = std::min(kSweepWidth, n - first);
  std::vector<float> storage(2 * n * width);
  const Matrix negated{storage.data(), n, width};             // -C
  const Matrix solved{storage.data() + n * width, n, width};  // C D^-1
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < width; ++j) negated.row(i)[j] = -lower(matrix, i, first + j);
  }
  const std::vector<float> block = inverse_of(negated.row_range(first, width));  // -D^-1
  gemm(negated, Transpose::kNo, {block.data(), width, width}, Transpose::kNo, solved);

  parallel_for(n, kRowsPerChunk, [&](Chunk chunk) {
    const size_t rows = chunk.end - chunk.begin;
    gemm(solved.row_range(chunk.begin, rows), Transpose::kNo, negated.row_range(0, chunk.end),
         Transpose::kYes, matrix.row_range(chunk.begin, rows).col_range(0, chunk.end), {.accumulate = true});
  });
  for (size_t i = 0; i < n; ++i) {
    const bool is_pivot = i >= first && i < first + width;
    const float* row = is_pivot ? &block[(i - first) * width] : solved.row(i);
    for (size_t j = 0; j < width; ++j) lower(matrix, i, first + j) = row[j];
  }
}

void ease_weights(Matrix matrix) {
  std::vector<float> scales(matrix.rows);
  for (size_t j = 0; j < matrix.rows; ++j) scales[j] = -1 / std::exchange(matrix.row(j)[j], 0.0f);
  parallel_for(matrix.rows, kTile, [&](Chunk chunk) {
    for (size_t j = 0; j < chunk.end; ++j) {
      for (size_t i = std::max(chunk.begin, j + 1); i < chunk.end; ++i) {
        matrix.row(j)[i] = matrix.row(i)[j] * scales[i];
        matrix.row(i)[j] *= scales[j];
      }
    }
  });
}

}  // namespace kgtrail
