#include "cpu/methods/transe/courses.h"

#include <algorithm>
#include <numeric>

#include "core/parallel.h"
#include "cpu/methods/transe/trainer.h"

namespace kgtrail {
namespace {

// What a course that nobody has taken counts as, since the logarithm of its weight would be infinite.
constexpr float kLeastEnrolments = 0.25f;

// Takes evenly spaced quantiles of the weights, most taken course first, and deals them out so that the slice
// for each step of a fit spans them all.
std::vector<uint32_t> stratified_negatives(const Catalogue& catalogue, Floats weights) {
  constexpr size_t kSlice = kFitNegatives / kFitSteps;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<uint32_t> negatives(kFitNegatives);
  size_t drawn = 0;
  double below = 0;
  for (const uint32_t course : catalogue.popular) {
    below += weights[course];
    for (; drawn < kFitNegatives && (static_cast<double>(drawn) + 0.5) * total < below * kFitNegatives;
         ++drawn) {
      const size_t stratum = drawn / kFitSteps, step = (7 * drawn + 11 * stratum) % kFitSteps;
      negatives[step * kSlice + stratum] = course;
    }
  }
  return negatives;
}

}  // namespace

CourseScorer::CourseScorer(const Catalogue& catalogue, const CourseEmbeddings& embeddings)
    : embeddings_(embeddings), first_learner_(catalogue.nodes()), offsets_(catalogue.courses()) {
  std::vector<float> weights(catalogue.courses());
  for (uint32_t course = 0; course < weights.size(); ++course) {
    const auto enrolments = static_cast<float>(catalogue.enrolments(course));
    const float log_weight = embeddings.loss.smoothing * std::log(std::max(enrolments, kLeastEnrolments));
    offsets_[course] = embeddings.bias[course] + embeddings.popularity * log_weight;
    weights[course] = enrolments > 0 ? std::exp(log_weight) : 0;
  }
  negatives_ = stratified_negatives(catalogue, weights);
}

void CourseScorer::learner_vector(const Learner& learner, float* vector) const {
  if (learner.number == kNone) return fit(learner.history, vector);
  std::copy_n(embeddings_.nodes.row(first_learner_ + learner.number), embeddings_.dim(), vector);
}

void CourseScorer::fit(Ids history, float* vector) const {
  fit_head(embeddings_, embeddings_.loss, embeddings_.enrolled(), history, negatives_, vector);
}

void CourseScorer::score(const float* vector, Ids courses, Span<float> scores) const {
  float query[kMaxEmbeddingDim];
  translate(vector, embeddings_.relations.row(embeddings_.enrolled()), embeddings_.dim(), query);
  score_tails({embeddings_.nodes, embeddings_.relations, offsets_}, Metric::kDot, query, courses,
              scores.data());
}

void fit_learners(const Catalogue& catalogue, const CourseEmbeddings& embeddings, Ids learners,
                  Matrix nodes) {
  const CourseScorer scorer(catalogue, embeddings);
  parallel_for(learners.size(), 64, [&](Chunk chunk) {
    for (const uint32_t learner : learners.subspan(chunk.begin, chunk.end - chunk.begin)) {
      scorer.fit(catalogue.histories[learner], nodes.row(catalogue.nodes() + learner));
    }
  });
}

}  // namespace kgtrail
