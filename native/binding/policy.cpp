// StAR's policy: its weights, and the two fused ops of its network.
#include "binding/policy.h"

#include "binding/operation.h"
#include "cpu/kernels/transe.h"
#include "cpu/methods/star/policy_terms.h"

namespace kgtrail {
namespace {

constexpr size_t kMaxHeadWidth = 256, kMaxUnits = 4096, kMaxLayers = 8;

Heads read_heads(const Arguments& config) {
  return {config.count("heads", 0, kMaxHeads), config.count("headWidth", 1, kMaxHeadWidth)};
}

Layer read_layer(const Arguments& layer, size_t inputs, size_t outputs) {
  return {layer.matrix("weight", inputs, outputs), layer.array<float>("bias", outputs)};
}

ProjectedStates read_states(const Arguments& args) {
  ProjectedStates batch{read_heads(args), {}, args.ids("lengths", kStateTokens + 1)};
  if (batch.heads.count == 0) args.reject("heads", "at least 1", "0");
  batch.projected = args.matrix("projected", batch.lengths.size(), batch.state_width(3));
  return batch;
}

Work attend_states(const Arguments& args) {
  const ProjectedStates batch = read_states(args);
  const Matrix mixed = args.output_matrix("mixed", batch.lengths.size(), batch.state_width(1));
  return [=] { attend(batch, mixed); };
}

Work attend_states_backward(const Arguments& args) {
  const ProjectedStates batch = read_states(args);
  const ConstMatrix upstream = args.matrix("upstream", batch.lengths.size(), batch.state_width(1));
  const Matrix gradient = args.output_matrix("gradient", batch.lengths.size(), batch.state_width(3));
  return [=] { attend_backward(batch, upstream, gradient); };
}

struct DecisionBatch : Decisions {
  size_t states = 0, preference_width = 0;
};

DecisionBatch read_decisions(const Arguments& args) {
  DecisionBatch batch;
  const size_t dim = args.count("dim", 1, kMaxEmbeddingDim),
               relations = args.count("relationCount", 0, 1 << 20);
  batch.preference_width = dim + relations + 1;
  batch.embeddings = args.matrix("embeddings", kAnyLength, dim);
  batch.actions = args.lists("actions", batch.embeddings.rows);
  batch.states = batch.actions.size();
  batch.relations = args.array<uint32_t>("actionRelations", batch.actions.values.size());
  batch.chosen = args.array<uint32_t>("chosen", batch.states);
  for (const uint32_t relation : batch.relations) {
    if (relation < relations || relation == kStay) continue;
    args.reject("actionRelations", "known relations", std::to_string(relation));
  }
  for (size_t state = 0; state < batch.states; ++state) {
    if (batch.chosen[state] < batch.actions.length(state)) continue;
    args.reject("chosen", "a place among each state's actions", std::to_string(batch.chosen[state]));
  }
  return batch;
}

Work find_terms(const Arguments& args) {
  const DecisionBatch batch = read_decisions(args);
  const ConstMatrix preferences = args.matrix("preferences", batch.states, batch.preference_width);
  const Span<float> logs = args.output<float>("logProbabilities", batch.relations.size());
  const Matrix terms = args.output_matrix("terms", batch.states, 2);
  return [=] { policy_terms(batch, preferences, logs, terms); };
}

Work find_terms_backward(const Arguments& args) {
  const DecisionBatch batch = read_decisions(args);
  const Floats logs = args.array<float>("logProbabilities", batch.relations.size());
  const ConstMatrix terms = args.matrix("terms", batch.states, 2);
  const ConstMatrix upstream = args.matrix("upstream", batch.states, 2);
  const Matrix gradient = args.output_matrix("gradient", batch.states, batch.preference_width);
  return [=] { policy_terms_backward(batch, logs, terms, upstream, gradient); };
}

const Operation kAttend("attendStates", attend_states);
const Operation kAttendBackward("attendStatesBackward", attend_states_backward);
const Operation kTerms("policyTerms", find_terms);
const Operation kTermsBackward("policyTermsBackward", find_terms_backward);

}  // namespace

PolicyWeights read_policy(const Arguments& weights, const Arguments& config, size_t dim, size_t relations) {
  PolicyWeights policy;
  policy.dim = dim;
  policy.heads = read_heads(config);
  const size_t total = policy.heads.total();
  if (total > 0) {
    const Arguments attention = weights.object("attention");
    policy.project = attention.matrix("project", dim, 3 * total);
    policy.output = attention.matrix("output", total, dim);
  }
  const std::vector<uint32_t> hidden = config.counts("hidden", 1, kMaxUnits);
  if (hidden.empty() || hidden.size() > kMaxLayers) {
    config.reject("hidden", "1 to 8 layers", std::to_string(hidden.size()));
  }
  const Arguments layers = weights.object("hidden");
  size_t inputs = kStateTokens * dim;
  for (const size_t units : hidden) {
    policy.layers.push_back(
        read_layer(layers.object(std::to_string(policy.layers.size()).c_str()), inputs, units));
    inputs = units;
  }
  policy.layers.push_back(read_layer(weights.object("actor"), inputs, dim + relations + 1));
  return policy;
}

Pruning read_pruning(const Arguments& config) {
  Pruning pruning;
  pruning.max_actions = config.count("maxActions", 1, kMaxActions);
  pruning.top_k = config.count("topK", 0, kMaxActions);
  if (pruning.top_k == 0) pruning.top_k = pruning.max_actions + 1;
  pruning.cosine_to = config.choice<CosineTo>("cosineTo", {"learner", "current"});
  pruning.self_loops = !config.flag("patternOnly");
  return pruning;
}

}  // namespace kgtrail
