#include "cpu/tensor/bags.h"

#include <bit>
#include <numeric>

#include "core/parallel.h"
#include "cpu/kernels/rows.h"

namespace kgtrail {
namespace {

// One term of a row's sum.
struct Share {
  const float* vector;
  float weight;
};

}  // namespace
}  // namespace kgtrail

#define KGTRAIL_SIMD_SOURCE "cpu/tensor/bags.simd.h"
#include "core/simd_targets.h"

namespace kgtrail {
namespace {

// Numbers each distinct row in the order met, at a cost that does not depend on the size of the table.
class RowNumbers {
 public:
  explicit RowNumbers(Span<uint32_t> rows)
      : rows_(rows), places_(std::bit_ceil(4 * rows.size() + 1), kNone) {}

  size_t size() const { return size_; }

  uint32_t number(uint32_t row) {
    const size_t mask = places_.size() - 1;
    size_t place = (row * 0x9e3779b97f4a7c15 >> 32) & mask;
    while (places_[place] != kNone && rows_[places_[place]] != row) place = (place + 1) & mask;
    if (places_[place] == kNone) {
      rows_[size_] = row;
      places_[place] = size_++;
    }
    return places_[place];
  }

 private:
  Span<uint32_t> rows_;
  std::vector<uint32_t> places_;
  uint32_t size_ = 0;
};

// `numbers` names the row of `sums` that each of the spreads' values goes to.
void sum_by_number(Span<const Spread> spreads, Ids numbers, Matrix sums) {
  // A counting sort. Filling moves starts[n + 1] from the start of row n's shares to their end.
  std::vector<size_t> starts(sums.rows + 2);
  for (const size_t number : numbers) ++starts[number + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Share> shares(numbers.size());
  auto number = numbers.begin();
  for (const auto& [bags, weights, vectors] : spreads) {
    for (size_t b = 0; b < bags.size(); ++b) {
      for (size_t i = bags.offsets[b]; i < bags.offsets[b + 1]; ++i) {
        shares[starts[*number++ + 1]++] = {vectors.row(b), weights.empty() ? 1 : weights[i]};
      }
    }
  }

  const auto sum_shares = KGTRAIL_SIMD(sum_shares);
  parallel_each(sums.rows, numbers.size() * sums.cols, [&](size_t n) {
    sum_shares({shares.data() + starts[n], starts[n + 1] - starts[n]}, sums.row(n), sums.cols);
  });
}

}  // namespace

void take_rows(ConstMatrix table, Ids ids, Matrix out) {
  parallel_each(ids.size(), ids.size() * table.cols, [&](size_t i) {
    if (table.cols == 1) {
      out.data[i] = table.data[ids[i]];
    } else {
      std::memmove(out.row(i), table.row(ids[i]), table.cols * sizeof(float));
    }
  });
}

void pool_bags(ConstMatrix table, Lists bags, Floats weights, Matrix out) {
  const auto pool_bag = KGTRAIL_SIMD(pool_bag);
  parallel_each(bags.size(), bags.values.size() * table.cols, [&](size_t b) {
    pool_bag(table, bags[b], weights.empty() ? nullptr : weights.data() + bags.offsets[b], out.row(b));
  });
}

void dot_bags(ConstMatrix table, Lists bags, ConstMatrix queries, Span<float> out) {
  parallel_each(bags.size(), bags.values.size() * table.cols,
                [&](size_t b) { dot_rows(table, bags[b], queries.row(b), out.data() + bags.offsets[b]); });
}

size_t sum_spreads(const std::vector<Spread>& spreads, Span<uint32_t> rows, Matrix sums) {
  RowNumbers distinct(rows);
  std::vector<uint32_t> numbers;
  for (const Spread& spread : spreads) {
    const Ids ids = spread.bags.values;
    numbers.resize(numbers.size() + ids.size());
    std::transform(ids.begin(), ids.end(), numbers.end() - std::ssize(ids),
                   [&](uint32_t row) { return distinct.number(row); });
  }
  sum_by_number(spreads, numbers, sums.row_range(0, distinct.size()));
  return distinct.size();
}

void spread_bags(const Spread& spread, Matrix out) { sum_by_number({&spread, 1}, spread.bags.values, out); }

}  // namespace kgtrail
