#include "cpu/methods/star/folded_policy.h"

#include <algorithm>
#include <bit>

#include "core/scratch.h"

#define KGTRAIL_SIMD_SOURCE "cpu/methods/star/folded_policy.simd.h"
#include "core/simd_targets.h"

namespace kgtrail {
namespace {

struct FoldedWeights {
  // For each place in a state, (D, H + 3A): from the token there to its share of the first layer, and to its
  // query, key and value.
  std::array<std::vector<float>, kStateTokens> tokens;
  std::vector<float> mixed;  // (kStateTokens A, H): from the heads of all tokens to the first layer
};

FoldedWeights fold(const PolicyWeights& weights) {
  const ConstMatrix first = weights.layers[0].weights;
  const size_t dim = weights.dim, total = weights.heads.total();
  FoldedWeights folded;
  folded.mixed.resize(kStateTokens * total * first.cols);
  const Matrix mixed{folded.mixed.data(), kStateTokens * total, first.cols};
  for (size_t place = 0; place < kStateTokens; ++place) {
    const ConstMatrix share = first.row_range(place * dim, dim);
    std::vector<float>& token = folded.tokens[place];
    for (size_t d = 0; d < dim; ++d) {
      token.insert(token.end(), share.row(d), share.row(d) + share.cols);
      token.insert(token.end(), weights.project.row(d), weights.project.row(d) + 3 * total);
    }
    gemm(weights.output, Transpose::kNo, share, Transpose::kNo, mixed.row_range(place * total, total));
  }
  return folded;
}

}  // namespace

PackedPolicy::PackedPolicy(const PolicyWeights& weights) : weights(weights) {
  const FoldedWeights folded = fold(weights);
  const size_t width = weights.layers[0].weights.cols, total = weights.heads.total();
  for (size_t place = 0; place < kStateTokens; ++place) {
    tokens[place] = PackedMatrix({folded.tokens[place].data(), weights.dim, width + 3 * total});
  }
  layers.emplace_back(ConstMatrix{folded.mixed.data(), kStateTokens * total, width});
  for (size_t l = 1; l < weights.layers.size(); ++l) layers.emplace_back(weights.layers[l].weights);
}

// Projects the distinct tokens at one place of the states. A token is known by its address.
void FoldedPolicy::project(Span<const State> states, size_t place) {
  const size_t mask = std::bit_ceil(4 * states.size()) - 1;
  slots_.assign(mask + 1, kNone);
  rows_.resize(states.size());
  distinct_.clear();
  for (size_t s = 0; s < states.size(); ++s) {
    if (place >= states[s].length) continue;
    const float* token = states[s].tokens[place];
    size_t slot = (reinterpret_cast<uintptr_t>(token) * 0x9e3779b97f4a7c15 >> 32) & mask;
    while (slots_[slot] != kNone && distinct_[slots_[slot]] != token) slot = (slot + 1) & mask;
    if (slots_[slot] == kNone) {
      slots_[slot] = static_cast<uint32_t>(distinct_.size());
      distinct_.push_back(token);
    }
    rows_[s] = slots_[slot];
  }

  const PackedMatrix& projection = packed_.tokens[place];
  const Matrix tokens = scratch_matrix(tokens_, distinct_.size(), projection.rows());
  for (size_t i = 0; i < tokens.rows; ++i) std::copy_n(distinct_[i], tokens.cols, tokens.row(i));
  const Matrix projected = scratch_matrix(projected_[place], tokens.rows, projection.cols());
  gemm(tokens, projection, projected);
  for (size_t s = 0; s < states.size(); ++s) {
    if (place < states[s].length) projections_[s][place] = projected.row(rows_[s]);
  }
}

ConstMatrix FoldedPolicy::preferences(Span<const State> states) {
  const PolicyWeights& weights = packed_.weights;
  projections_.resize(states.size());
  for (size_t place = 0; place < kStateTokens; ++place) project(states, place);

  const size_t width = packed_.layers[0].cols();
  Matrix units = scratch_matrix(mixed_, states.size(), packed_.layers[0].rows());
  const Matrix first = scratch_matrix(units_[0], states.size(), width);
  for (size_t s = 0; s < states.size(); ++s) {
    const Span<const float*> tokens(projections_[s].data(), states[s].length);
    KGTRAIL_SIMD(sum_rows)(tokens, width, first.row(s));
    for (const float*& token : tokens) token += width;
    attend(weights.heads, tokens, units.row(s));
  }

  for (size_t l = 0; l < packed_.layers.size(); ++l) {
    const bool hidden = l + 1 < packed_.layers.size();
    const Matrix next =
        l == 0 ? first : scratch_matrix(units_[l % 2], states.size(), packed_.layers[l].cols());
    gemm(units, packed_.layers[l], next,
         {weights.layers[l].bias.data(), hidden ? Activation::kElu : Activation::kNone, l == 0});
    units = next;
  }
  return units;
}

}  // namespace kgtrail
