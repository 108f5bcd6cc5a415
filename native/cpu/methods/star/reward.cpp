#include "cpu/methods/star/reward.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cpu/graph/move.h"
#include "cpu/kernels/rows.h"
#include "cpu/methods/star/pruning.h"
#include "cpu/methods/star/walk_graph.h"

namespace kgtrail {
namespace {

constexpr float kTakenFactor = 1.2f;  // Eq. 11

// Eq. 8, for one node.
float centrality_of(float degree) { return std::min(1.0f, std::log1p(degree) / 10); }

// Eq. 12, for one node.
float novelty_of(float degree) { return std::min(0.5f, 1 / std::sqrt(degree)); }

struct Terms {
  float centrality = 0, relevance = 0, final = 0, novelty = 0, loops = 0;
};

// Eq. 13-14.
float total_of(const Terms& terms, const RewardSettings& weights) {
  const float sum = weights.centrality * terms.centrality + weights.relevance * terms.relevance +
                    weights.final * terms.final + weights.novelty * terms.novelty;
  return std::max(0.0f, sum * (1 - weights.loop_penalty * terms.loops));
}

}  // namespace

void Reward::pay(Ids nodes, Ids relations, float* rewards) const {
  const size_t hops = nodes.size() - 1;
  Terms terms;
  float paid = 0;
  for (size_t hop = 1; hop <= hops; ++hop) {
    // Eq. 8 and 12 sum over the nodes before the current one, but for the learner and those looped on.
    if (relations[hop - 1] != kStay) {
      const auto degree = static_cast<float>(walk_degree(catalogue_, nodes[hop - 1]));
      terms.centrality += centrality_of(degree);
      terms.novelty += novelty_of(degree);
    }
    if (relations[hop] == kStay) {
      ++terms.loops;
    } else {
      const float* previous = scorer_.embeddings().nodes.row(nodes[hop - 1]);
      terms.relevance += std::max(0.0f, cosine(previous, nodes[hop]));  // Eq. 9
    }
    if (hop == hops && catalogue_.is_course(nodes[hop])) {
      terms.final = final_reward(nodes[0], nodes[hop], hops - static_cast<size_t>(terms.loops));
    }
    const float total = total_of(terms, settings_);
    rewards[hop - 1] = total - paid;
    paid = total;
  }
}

// `learner` is a node, and `moves` counts the path's steps that were not self-loops.
float Reward::final_reward(uint32_t learner, uint32_t course, size_t moves) const {
  const CourseEmbeddings& embeddings = scorer_.embeddings();
  const float* vector = embeddings.nodes.row(learner);
  float query[kMaxEmbeddingDim];
  translate(vector, embeddings.relations.row(embeddings.enrolled()), embeddings.dim(), query);
  const Ids history = catalogue_.histories[learner - catalogue_.nodes()];
  const bool taken = std::find(history.begin(), history.end(), course) != history.end();
  std::vector<float> own(history.size());
  float score = 0;

  switch (settings_.final_reward) {
    case FinalReward::kCosine:  // Eq. 10-11
      return std::max(0.0f, cosine(query, course)) * (taken ? kTakenFactor : 1);
    case FinalReward::kTaken:  // a single move would earn it by standing still
      return taken && moves > 1 ? 1 : 0;
    case FinalReward::kScore: {
      dot_rows(embeddings.nodes, history, query, own.data());
      dot_rows(embeddings.nodes, {&course, 1}, query, &score);
      float best = score;
      for (const float other : own) best = std::max(best, other);
      return score > 0 ? score / best : 0;
    }
    case FinalReward::kUntaken: {
      if (taken) return 0;
      scorer_.score(vector, history, own);
      scorer_.score(vector, {&course, 1}, {&score, 1});
      const float usual = std::accumulate(own.begin(), own.end(), 0.0f) / static_cast<float>(own.size());
      return 1 / (1 + std::exp(usual - score));
    }
  }
  return 0;
}

float Reward::cosine(const float* vector, uint32_t node) const {
  float value = 0;
  cosine_rows(scorer_.embeddings().nodes, {&node, 1}, vector, &value);
  return value;
}

}  // namespace kgtrail
