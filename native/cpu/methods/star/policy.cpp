#include "cpu/methods/star/policy.h"

#include <algorithm>

#include "core/scratch.h"
#include "cpu/kernels/gemm.h"
#include "cpu/kernels/rows.h"

namespace kgtrail {

void score_actions(ConstMatrix embeddings, Floats preference, Ids nodes, Ids relations, float* scores) {
  const bool stays = !relations.empty() && relations.back() == kStay;
  dot_rows(embeddings, nodes.first(nodes.size() - stays), preference.data(), scores);
  if (stays) scores[nodes.size() - 1] = 0;
  for (size_t i = 0; i < nodes.size(); ++i) {
    scores[i] += preference[relation_column(relations[i], embeddings.cols, preference.size())];
  }
}

// Eq. 4, with a residual.
Matrix LivePolicy::encode(Span<const State> states) {
  const size_t length = states[0].length, dim = weights_.dim, total = weights_.heads.total();
  const Matrix tokens = scratch_matrix(tokens_, states.size() * length, dim);
  for (size_t i = 0; i < tokens.rows; ++i) {
    std::copy_n(states[i / length].tokens[i % length], dim, tokens.row(i));
  }
  if (total > 0) {
    const Matrix projected = scratch_matrix(projected_, tokens.rows, 3 * total);
    const Matrix mixed =
        scratch_matrix(mixed_, tokens.rows + kStateTokens, total);  // attend() pads the last state
    gemm(tokens, Transpose::kNo, weights_.project, Transpose::kNo, projected);
    for (size_t first = 0; first < tokens.rows; first += length) {
      const float* rows[kStateTokens];
      for (size_t i = 0; i < length; ++i) rows[i] = projected.row(first + i);
      attend(weights_.heads, {rows, length}, mixed.row(first));
    }
    gemm(mixed.row_range(0, tokens.rows), Transpose::kNo, weights_.output, Transpose::kNo, tokens,
         {.accumulate = true});
  }
  return {tokens.data, states.size(), length * dim};
}

ConstMatrix LivePolicy::preferences(Span<const State> states) {
  Matrix units = encode(states);
  size_t first_unit = 0;
  for (size_t l = 0; l < weights_.layers.size(); ++l) {
    const auto& [weights, bias] = weights_.layers[l];
    const bool hidden = l + 1 < weights_.layers.size();
    const Matrix next = scratch_matrix(units_[l % 2], states.size(), weights.cols);
    // Missing tokens are zeros, so their rows of the first layer are left out.
    gemm(units, Transpose::kNo, weights.row_range(0, units.cols), Transpose::kNo, next,
         {bias.data(), hidden ? Activation::kElu : Activation::kNone});
    for (size_t s = 0; hidden && s < states.size(); ++s) {
      if (states[s].dropout == nullptr) continue;
      std::transform(next.row(s), next.row(s + 1), states[s].dropout + first_unit, next.row(s),
                     std::multiplies<>());
    }
    first_unit += weights.cols;
    units = next;
  }
  return units;
}

}  // namespace kgtrail
