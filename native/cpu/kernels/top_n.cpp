// A task takes a block of queries through a segment of the vectors, one tile of cosines at a time. Each tile
// is sifted while it is in cache, so the whole matrix never exists.
#include "cpu/kernels/top_n.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/parallel.h"
#include "core/pieces.h"
#include "core/scratch.h"
#include "cpu/kernels/best_n.h"
#include "cpu/kernels/gemm.h"

#define KGTRAIL_SIMD_SOURCE "cpu/kernels/top_n.simd.h"
#include "core/simd_targets.h"

namespace kgtrail {
namespace {

constexpr size_t kMostDirectQueries = 3;
constexpr size_t kTileQueries = 96;
constexpr size_t kTileVectors = 512;
constexpr size_t kMostBlockQueries = 8 * kTileQueries;
constexpr size_t kMostBlockResults = 1 << 22;
constexpr size_t kSampleStep = 17;  // a prime, lest it fall in step with a pattern in the data

Matrix normalised(ConstMatrix rows, std::vector<float>& values, const char* name) {
  const Matrix units = scratch_matrix(values, rows.rows, rows.cols);
  require_scalable(KGTRAIL_SIMD(normalise_rows)(rows, units), name);
  return units;
}

class Sifter {
 public:
  // A very few queries do not repay the copies that GEMM makes. The two ways round differently, so the choice
  // is made for the whole call, whatever the threads.
  explicit Sifter(size_t all_queries) : direct_(all_queries <= kMostDirectQueries) {}

  // Leaves in best() the n nearest to each query of the vectors in `segment`.
  void sift(ConstMatrix all, Chunk segment, ConstMatrix queries, size_t n) {
    const ConstMatrix vectors = all.row_range(segment.begin, segment.end - segment.begin);
    const ConstMatrix units = normalised(queries, queries_, "queries");
    best_.resize(queries.rows);
    const bool sampled = !direct_ && n >= 4 * kSampleStep && vectors.rows >= 8 * n && vectors.rows <= 400 * n;
    if (sampled) {
      guess_floors(vectors, units, n);
    } else {
      for (BestN& best : best_) best.reset(n);
    }
    scan(vectors, segment.begin, units, best_);
    if (sampled) repeat_short(vectors, segment.begin, units, n);
  }

  BestN& best(size_t query) { return best_[query]; }

 private:
  // Where n is a fair share of the vectors, keeping the best costs as much as the cosines. A sample gives
  // each query a floor that n vectors very likely clear, and few more.
  void guess_floors(ConstMatrix vectors, ConstMatrix queries, size_t n) {
    const double expected = static_cast<double>(n) / kSampleStep;
    for (BestN& best : best_) best.reset(static_cast<size_t>(expected + 3.5 * std::sqrt(expected) + 1));
    scan({vectors.data, vectors.rows / kSampleStep, vectors.cols, vectors.stride * kSampleStep}, 0, queries,
         best_);
    for (BestN& best : best_) best.reset(n, key_score(best.finish().back()));
  }

  // The queries whose floor was too high go again without one, so the result is exact.
  void repeat_short(ConstMatrix vectors, uint32_t first_id, ConstMatrix queries, size_t n) {
    std::vector<float> rows;
    std::vector<BestN> again;
    for (size_t q = 0; q < queries.rows; ++q) {
      if (best_[q].is_full()) continue;
      rows.insert(rows.end(), queries.row(q), queries.row(q) + queries.cols);
      again.emplace_back().reset(n);
    }
    if (again.empty()) return;
    scan(vectors, first_id, {rows.data(), again.size(), queries.cols}, again);
    auto repeated = again.begin();
    for (BestN& best : best_) {
      if (!best.is_full()) best = std::move(*repeated++);
    }
  }

  void scan(ConstMatrix vectors, uint32_t first_id, ConstMatrix queries, Span<BestN> best) {
    for (size_t first = 0; first < vectors.rows; first += kTileVectors) {
      const ConstMatrix tile = vectors.row_range(first, std::min(kTileVectors, vectors.rows - first));
      if (direct_) {
        offer_directly(tile, first_id + first, queries, best);
      } else {
        offer(normalised(tile, vectors_, "vectors"), first_id + first, queries, best);
      }
    }
  }

  void offer_directly(ConstMatrix vectors, uint32_t first_id, ConstMatrix queries, Span<BestN> best) {
    const Matrix cosines = scratch_matrix(cosines_, queries.rows, vectors.rows);
    require_scalable(KGTRAIL_SIMD(find_cosines)(vectors, queries, cosines), "vectors");
    for (size_t q = 0; q < cosines.rows; ++q) best[q].offer({cosines.row(q), cosines.cols}, first_id);
  }

  void offer(ConstMatrix vectors, uint32_t first_id, ConstMatrix queries, Span<BestN> best) {
    const bool one_tile = queries.rows <= kTileQueries;
    const PackedMatrix packed = one_tile ? PackedMatrix() : PackedMatrix(vectors, Transpose::kYes);
    for (size_t first = 0; first < queries.rows; first += kTileQueries) {
      const Matrix cosines =
          scratch_matrix(cosines_, std::min(kTileQueries, queries.rows - first), vectors.rows);
      if (one_tile) {
        gemm(queries, Transpose::kNo, vectors, Transpose::kYes, cosines);
      } else {
        gemm(queries.row_range(first, cosines.rows), packed, cosines);
      }
      for (size_t q = 0; q < cosines.rows; ++q)
        best[first + q].offer({cosines.row(q), cosines.cols}, first_id);
    }
  }

  bool direct_;
  std::vector<float> queries_, vectors_, cosines_;
  std::vector<BestN> best_;
};

void write_row(BestN& best, uint32_t* ids, float* scores) {
  for (const uint64_t key : best.finish()) {
    *ids++ = key_id(key);
    *scores++ = key_score(key);
  }
}

// For queries too few to share out: each thread takes them all through its own segment.
void search_by_segment(ConstMatrix vectors, ConstMatrix queries, MatrixView<uint32_t> ids, Matrix scores) {
  const size_t length = std::max(pieces(vectors.rows, thread_limit()), 4 * kTileVectors);
  std::vector<Sifter> sifters(pieces(vectors.rows, length), Sifter(queries.rows));
  parallel_for(vectors.rows, length, [&](Chunk segment) {
    sifters[segment.begin / length].sift(vectors, segment, queries, ids.cols);
  });
  parallel_for(queries.rows, 4, [&](Chunk chunk) {
    for (size_t q = chunk.begin; q < chunk.end; ++q) {
      for (size_t other = 1; other < sifters.size(); ++other)
        sifters[0].best(q).merge(sifters[other].best(q));
      write_row(sifters[0].best(q), ids.row(q), scores.row(q));
    }
  });
}

}  // namespace

void require_scalable(bool scalable, const char* name) {
  if (scalable) return;
  throw InputError(std::string("Expected finite numbers for ") + name +
                   " but received NaN, infinity or a vector longer than 3e37.");
}

void cosine_top_n(ConstMatrix vectors, ConstMatrix queries, MatrixView<uint32_t> ids, Matrix scores) {
  if (ids.rows == 0 || ids.cols == 0) return;
  const size_t threads = thread_limit();
  if (queries.rows < threads * kTileQueries && queries.rows * ids.cols <= kMostBlockResults) {
    return search_by_segment(vectors, queries, ids, scores);
  }
  const size_t most = std::clamp<size_t>(kMostBlockResults / ids.cols, 1, kMostBlockQueries);
  const size_t blocks = pieces(queries.rows, most * threads) * threads;
  std::vector<Sifter> sifters(threads, Sifter(queries.rows));
  parallel_for(queries.rows, pieces(queries.rows, blocks), [&](Chunk block) {
    Sifter& sifter = sifters[block.slot];
    sifter.sift(vectors, {0, vectors.rows, 0}, queries.row_range(block.begin, block.end - block.begin),
                ids.cols);
    for (size_t q = block.begin; q < block.end; ++q)
      write_row(sifter.best(q - block.begin), ids.row(q), scores.row(q));
  });
}

}  // namespace kgtrail
