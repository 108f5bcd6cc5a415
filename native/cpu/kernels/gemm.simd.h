// Each value of the result is one chain of multiply-adds in the order of k, whichever tile it falls in.
#include "cpu/kernels/activation.simd.h"
#include "cpu/kernels/interleave.simd.h"

// A tile's sums stay in registers: 24 of AVX-512's 32, and 12 of the others' 16.
constexpr size_t kTileVectors = kLanes == 16 ? 4 : 2;
constexpr size_t kTileCols = kTileVectors * kLanes;

template <size_t Rows, size_t Vectors>
void multiply_tile(const Block& block, size_t row, size_t col, size_t cols) {
  const auto lanes = [&](size_t v) { return v + 1 < Vectors ? kLanes : cols - v * kLanes; };
  float* const c = block.c.row(row) + col;
  const size_t c_stride = block.c.stride;

  Vec sums[Rows][Vectors];
#pragma GCC unroll 4
  for (size_t v = 0; v < Vectors; ++v) {
    const Vec bias = block.bias ? load_first(block.bias + col + v * kLanes, lanes(v)) : Vec{};
#pragma GCC unroll 6
    for (size_t r = 0; r < Rows; ++r) {
      sums[r][v] = block.accumulate ? bias + load_first(c + r * c_stride + v * kLanes, lanes(v)) : bias;
    }
  }

  const float* a = block.a.data + row * block.a.row_step;
  const float* b = block.b.data + col;
  for (size_t k = block.b.rows; k > 0; --k, a += block.a.depth_step, b += block.b.stride) {
#pragma GCC unroll 6
    for (size_t r = 0; r < Rows; ++r) {
      const Vec factor = splat(a[r * block.a.row_step]);
#pragma GCC unroll 4
      for (size_t v = 0; v < Vectors; ++v) sums[r][v] += factor * load(b + v * kLanes);
    }
  }

#pragma GCC unroll 6
  for (size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 4
    for (size_t v = 0; v < Vectors; ++v) {
      float* const to = c + r * c_stride + v * kLanes;
      lanes(v) == kLanes ? store(to, sums[r][v]) : store_first(to, sums[r][v], lanes(v));
    }
  }
}

// Picks the smallest tile that covers what is left of the block.
template <size_t Rows = kTileRows, size_t Vectors = kTileVectors>
KGTRAIL_INLINE void fit_tile(const Block& block, size_t row, size_t col, size_t cols) {
  if constexpr (Rows > 1) {
    if (block.c.rows - row < Rows) return fit_tile<Rows - 1, Vectors>(block, row, col, cols);
  }
  if constexpr (Vectors > 1) {
    if (cols <= (Vectors - 1) * kLanes) return fit_tile<Rows, Vectors - 1>(block, row, col, cols);
  }
  multiply_tile<Rows, Vectors>(block, row, col, cols);
}

void activate_rows(Activation activation, Matrix c) {
  for (size_t r = 0; r < c.rows; ++r) {
    float* const row = c.row(r);
    for_lanes(c.cols, [&](auto at) { at.store(row, activate(activation, at.load(row))); });
  }
}

void multiply_block(const Block& block) {
  for (size_t row = 0; row < block.c.rows; row += kTileRows) {
    for (size_t col = 0; col < block.c.cols; col += kTileCols) {
      fit_tile(block, row, col, std::min(kTileCols, block.c.cols - col));
    }
  }
  if (block.activation != Activation::kNone) activate_rows(block.activation, block.c);
}

// Rows of `to` are padded with zeros to whole vectors.
void pack(ConstMatrix from, Matrix to) {
  for (size_t k = 0; k < from.rows; ++k) {
    const float* const source = from.row(k);
    float* const target = to.row(k);
    for_lanes(from.cols, [&](auto at) { store(target + at.index, at.load(source)); });
  }
}

// Interleaving the two halves of a square log2(kLanes) times transposes it.
KGTRAIL_INLINE void transpose_square(Vec (&square)[kLanes]) {
  constexpr auto kEachLane = std::make_index_sequence<kLanes>();
  constexpr size_t kHalf = kLanes / 2;
#pragma GCC unroll 4
  for (int round = 0; round < __builtin_ctz(kLanes); ++round) {
    Vec mixed[kLanes];
#pragma GCC unroll 8
    for (size_t i = 0; i < kHalf; ++i) {
      mixed[2 * i] = interleave<0>(square[i], square[i + kHalf], kEachLane);
      mixed[2 * i + 1] = interleave<kHalf>(square[i], square[i + kHalf], kEachLane);
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < kLanes; ++i) square[i] = mixed[i];
  }
}

void pack_transposed(ConstMatrix from, Matrix to) {
  for (size_t row = 0; row < from.rows; row += kLanes) {
    for_lanes(from.cols, [&](auto at) {
      Vec square[kLanes];
#pragma GCC unroll 16
      for (size_t i = 0; i < kLanes; ++i)
        square[i] = row + i < from.rows ? at.load(from.row(row + i)) : Vec{};
      transpose_square(square);
#pragma GCC unroll 16
      for (size_t i = 0; i < kLanes; ++i) {
        if (i < at.count) store(to.row(at.index + i) + row, square[i]);
      }
    });
  }
}
