#include "cpu/methods/transe/influence.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/scratch.h"
#include "cpu/kernels/ridge.h"
#include "cpu/kernels/rows.h"
#include "cpu/methods/transe/trainer.h"

namespace kgtrail {
namespace {

// The inverse costs the cube of a history's length. In a longer one its diagonal dominates anyway.
constexpr size_t kMaxInverted = 64;
// Keep the matrix definite and finite, whatever the settings and scores.
constexpr float kLeastPenalty = 0.01f, kLeastCurvature = 1e-6f;

}  // namespace

// A course that was taken pulls the learner's vector along its own, the harder the less it was expected.
// Without it, similar courses of the history would pull harder and make up for it. Near the fit, that is the
// leave-one-out formula of kernel ridge regression, with the loss's curvature as each course's weight.
void Influences::find_pulls(Ids fitted) {
  const size_t count = fitted.size();
  float query[kMaxEmbeddingDim];
  translate(vector_, embeddings_.relations.row(embeddings_.enrolled()), embeddings_.dim(), query);
  pulls_.resize(count);
  score_tails(embeddings_, Metric::kDot, query, fitted, pulls_.data());
  for (float& pull : pulls_) pull = 1 / (1 + std::exp(pull));

  inverse_.clear();
  if (count > kMaxInverted) return;
  const float penalty = static_cast<float>(count) * std::max(embeddings_.loss.l2, kLeastPenalty);
  const Matrix gram = scratch_matrix(gram_, count, count);
  for (size_t i = 0; i < count; ++i) {
    dot_rows(embeddings_.nodes, fitted, embeddings_.nodes.row(fitted[i]), gram.row(i));
    gram.row(i)[i] += penalty / std::max(pulls_[i] * (1 - pulls_[i]), kLeastCurvature);
  }
  inverse_ = inverse_of(gram);
  for (size_t i = 0; i < count; ++i) pulls_[i] /= inverse_[i * count + i];
}

Ids Influences::sources(const float* vector, Ids history, uint32_t course) {
  const size_t count = std::min(history.size(), kMaxFitTails), unread = history.size() - count;
  if (std::exchange(vector_, vector) != vector) find_pulls(history.last(count));
  overlaps_.resize(count);
  dot_rows(embeddings_.nodes, history.last(count), embeddings_.nodes.row(course), overlaps_.data());
  influences_.assign(history.size(), 0);
  for (size_t i = 0; i < count; ++i) {
    const float overlap =
        inverse_.empty() ? overlaps_[i]
                         : std::inner_product(overlaps_.begin(), overlaps_.end(), &inverse_[i * count], 0.0f);
    influences_[unread + i] = pulls_[i] * overlap;
  }

  best_.reset(history.size());
  best_.offer(influences_, 0);
  sources_.clear();
  for (const uint64_t key : best_.finish()) sources_.push_back(history[key_id(key)]);
  return sources_;
}

}  // namespace kgtrail
