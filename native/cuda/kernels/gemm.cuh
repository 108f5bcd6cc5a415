// Every row of one matrix against every row of another, in shared-memory tiles: a product, or distances.
#pragma once

#include "cpu/kernels/transe_math.h"
#include "cuda/runtime/device.cuh"

namespace kgtrail::gpu {

// How many of a batch's rows are in use, where only the GPU knows.
struct LiveRows {
  const uint32_t* count = nullptr;
  size_t each = 1;  // rows for each that is counted

  __device__ size_t of(size_t rows) const { return count ? *count * each : rows; }
};

template <Metric kMetric>
__device__ float metric_term(float a, float b) {
  if constexpr (kMetric == Metric::kDot) return a * b;
  return kMetric == Metric::kL1 ? fabsf(a - b) : (a - b) * (a - b);
}

namespace tiles {

// A block is a square of kSide x kSide threads, and each thread holds kSums x kSums results.
inline constexpr unsigned kSide = 16, kSums = 8, kTile = kSide * kSums, kDepth = 16;
static_assert(kSide * kSide == kBlock && kDepth == kSide);

// Transposed, and padded against bank conflicts.
struct alignas(16) Panel {
  float values[kDepth][kTile + 4];
};

// A thread's part of a panel, fetched while the panel before it is in use. Neighbours read neighbouring
// floats.
struct Prefetch {
  float values[kSums];

  __device__ void load(ConstMatrix from, size_t first_row, size_t first_col) {
    const size_t col = first_col + threadIdx.x % kDepth;
#pragma unroll
    for (unsigned i = 0; i < kSums; ++i) {
      const size_t row = first_row + threadIdx.x / kDepth + i * kSide;
      values[i] = row < from.rows && col < from.cols ? from.row(row)[col] : 0;
    }
  }

  __device__ void store(Panel& panel) const {
#pragma unroll
    for (unsigned i = 0; i < kSums; ++i)
      panel.values[threadIdx.x % kDepth][threadIdx.x / kDepth + i * kSide] = values[i];
  }
};

template <Metric kMetric, class Store>
__global__ void __launch_bounds__(kBlock, 2)
    multiply(ConstMatrix a, LiveRows live, ConstMatrix b, Store store) {
  __shared__ Panel left, right;
  const size_t across = pieces(b.rows, kTile);
  const size_t first_row = blockIdx.x / across * kTile, first_col = blockIdx.x % across * kTile;
  a.rows = live.of(a.rows);
  if (first_row >= a.rows) return;

  // A thread's rows are neighbours, for wide loads; its columns interleave with others', for coalesced
  // stores.
  const unsigned row = threadIdx.x / kSide * kSums, col = threadIdx.x % kSide;
  float sums[kSums][kSums] = {};
  Prefetch next_left, next_right;
  next_left.load(a, first_row, 0);
  next_right.load(b, first_col, 0);
  for (size_t done = 0; done < a.cols; done += kDepth) {
    next_left.store(left);
    next_right.store(right);
    __syncthreads();
    next_left.load(a, first_row, done + kDepth);
    next_right.load(b, first_col, done + kDepth);
#pragma unroll
    for (unsigned k = 0; k < kDepth; ++k) {
#pragma unroll
      for (unsigned n = 0; n < kSums * kSums; ++n) {
        const unsigned i = n / kSums, j = n % kSums;
        sums[i][j] += metric_term<kMetric>(left.values[k][row + i], right.values[k][col + j * kSide]);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (unsigned n = 0; n < kSums * kSums; ++n) {
    const size_t i = first_row + row + n / kSums, j = first_col + col + n % kSums * kSide;
    if (i < a.rows && j < b.rows) store(i, j, sums[n / kSums][n % kSums]);
  }
}

}  // namespace tiles

// store(i, j, sum) gets the sum of metric_term over a's row i and the first a.cols values of b's row j.
template <Metric kMetric = Metric::kDot, class Store>
void gemm(ConstMatrix a, LiveRows live, ConstMatrix b, Store store) {
  const size_t blocks = pieces(a.rows, tiles::kTile) * pieces(b.rows, tiles::kTile);
  launch(tiles::multiply<kMetric, Store>, blocks, a, live, b.col_range(0, a.cols), store);
}

}  // namespace kgtrail::gpu
