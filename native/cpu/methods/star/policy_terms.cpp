#include "cpu/methods/star/policy_terms.h"

#include <algorithm>
#include <vector>

#include "core/parallel.h"
#include "cpu/kernels/rows.h"
#include "cpu/methods/star/policy.h"

namespace kgtrail {
namespace {

constexpr size_t kGrain = 24;

}  // namespace

void policy_terms(const Decisions& decisions, ConstMatrix preferences, Span<float> log_probabilities,
                  Matrix terms) {
  parallel_for(preferences.rows, kGrain, [&](Chunk chunk) {
    std::vector<float> probabilities;
    for (size_t state = chunk.begin; state < chunk.end; ++state) {
      const Ids nodes = decisions.actions[state];
      const size_t first = decisions.actions.offsets[state];
      const Span<float> logs = log_probabilities.subspan(first, nodes.size());
      score_actions(decisions.embeddings, {preferences.row(state), preferences.cols}, nodes,
                    decisions.relations.subspan(first, nodes.size()), logs.data());
      probabilities.assign(logs.begin(), logs.end());
      const float log_sum = softmax(probabilities);
      float entropy = 0;
      for (size_t i = 0; i < logs.size(); ++i) entropy -= probabilities[i] * (logs[i] -= log_sum);
      terms.row(state)[0] = logs[decisions.chosen[state]];
      terms.row(state)[1] = entropy;
    }
  });
}

void policy_terms_backward(const Decisions& decisions, Floats log_probabilities, ConstMatrix terms,
                           ConstMatrix upstream, Matrix gradient) {
  parallel_for(gradient.rows, kGrain, [&](Chunk chunk) {
    std::vector<float> slopes;  // by each action's score
    for (size_t state = chunk.begin; state < chunk.end; ++state) {
      const Ids nodes = decisions.actions[state];
      const size_t first = decisions.actions.offsets[state];
      const Floats logs = log_probabilities.subspan(first, nodes.size());
      const Ids relations = decisions.relations.subspan(first, nodes.size());
      const float by_chosen = upstream.row(state)[0], by_entropy = upstream.row(state)[1];
      const float entropy = terms.row(state)[1];
      slopes.assign(logs.begin(), logs.end());
      softmax(slopes);
      for (size_t i = 0; i < logs.size(); ++i) slopes[i] *= -by_chosen - by_entropy * (logs[i] + entropy);
      slopes[decisions.chosen[state]] += by_chosen;

      float* const row = gradient.row(state);
      std::fill_n(row, gradient.cols, 0.0f);
      add_rows(decisions.embeddings, nodes.first(nodes.size() - (relations.back() == kStay)), slopes.data(),
               row);
      for (size_t i = 0; i < logs.size(); ++i) {
        row[relation_column(relations[i], decisions.embeddings.cols, gradient.cols)] += slopes[i];
      }
    }
  });
}

}  // namespace kgtrail
