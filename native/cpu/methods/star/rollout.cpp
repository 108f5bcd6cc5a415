#include "cpu/methods/star/rollout.h"

#include <algorithm>

#include "core/parallel.h"
#include "core/pieces.h"
#include "core/random.h"
#include "cpu/tensor/elementwise.h"

namespace kgtrail {
namespace {

// Fewer states than this would not repay a pass over the weights.
constexpr size_t kLeastEpisodes = 8;

enum Stream { kLayerDropout, kActionDropout, kSampling };

struct Decision {
  std::vector<uint32_t> nodes, relations;
  std::vector<float> probabilities;
  uint32_t chosen = 0;
};

uint32_t draw(Floats probabilities, Random random) {
  float rest = random.uniform();
  uint32_t action = 0;
  while (action + 1 < probabilities.size() && (rest -= probabilities[action]) >= 0) ++action;
  return action;
}

// Takes one action from each state, and notes what there was to choose from.
class Sampler final : public StepScorer {
 public:
  Sampler(const Environment& environment, const PackedPolicy& policy, Span<const Walker> walkers,
          Span<Decision> decisions)
      : agent_(environment, &policy), walkers_(walkers), decisions_(decisions) {}

  void expand(Beam& beam) override {
    const size_t hops = decisions_.size() / walkers_.size();
    agent_.consider(beam, walkers_, 0, beam.paths().size());
    for (size_t path = 0; path < beam.paths().size(); ++path) {
      const auto [nodes, relations, probabilities] = agent_.choice(path);
      if (nodes.empty()) continue;
      const uint32_t episode = beam.paths().starts[path];
      const uint32_t chosen = draw(probabilities, Random(walkers_[episode].seed, kSampling, beam.hop()));
      decisions_[episode * hops + beam.hop()] = {{nodes.begin(), nodes.end()},
                                                 {relations.begin(), relations.end()},
                                                 {probabilities.begin(), probabilities.end()},
                                                 chosen};
      Move move{nodes[chosen], relations[chosen], probabilities[chosen]};
      beam.extend(path, {&move, 1});
    }
  }

 private:
  Agent agent_;
  Span<const Walker> walkers_;
  Span<Decision> decisions_;
};

class Rollout {
 public:
  Rollout(const CourseEnvironment& world, const PolicyWeights& weights, const RolloutSettings& settings,
          Ids learners, const NetworkInputs& inputs)
      : world_(world),
        policy_(weights),
        settings_(settings),
        learners_(learners),
        inputs_(inputs),
        hops_(settings.hops),
        walkers_(learners.size()),
        decisions_(learners.size() * hops_) {
    episodes_.nodes.resize(learners.size() * (hops_ + 1));
    episodes_.relations.resize(episodes_.nodes.size(), kStay);
    episodes_.rewards.resize(decisions_.size());
  }

  void play(size_t first, size_t count, uint64_t seed) {
    std::vector<uint32_t> starts;
    for (size_t episode = first; episode < first + count; ++episode) {
      starts.push_back(world_.node_of(learners_[episode]));
      set_out(episode, Random(seed, episode).bits());
    }
    Sampler sampler(world_.environment, policy_, Span<const Walker>(walkers_).subspan(first, count),
                    Span<Decision>(decisions_).subspan(first * hops_, count * hops_));
    Beam().search(starts, rules_for(learners_.subspan(first, count)), sampler);
    for (size_t episode = first; episode < first + count; ++episode) record(episode);
  }

  Episodes finish() && {
    for (const auto& [nodes, relations, probabilities, chosen] : decisions_) {
      episodes_.actions.values.insert(episodes_.actions.values.end(), nodes.begin(), nodes.end());
      episodes_.actions.end_list();
      episodes_.action_relations.insert(episodes_.action_relations.end(), relations.begin(), relations.end());
      episodes_.probabilities.insert(episodes_.probabilities.end(), probabilities.begin(),
                                     probabilities.end());
      episodes_.chosen.push_back(chosen);
    }
    return std::move(episodes_);
  }

 private:
  void set_out(size_t episode, uint64_t seed) {
    const Matrix dropout = inputs_.dropout.row_range(episode * hops_, hops_);
    dropout_mask(Random(seed, kLayerDropout).bits(), settings_.dropout, {dropout.data, hops_ * dropout.cols});
    Walker& walker = walkers_[episode];
    walker.vector = world_.environment.nodes.row(world_.node_of(learners_[episode]));
    walker.seed = Random(seed, kActionDropout).bits();
    walker.dropout = dropout;
  }

  BeamRules rules_for(Ids learners) const {
    BeamRules rules;
    rules.widths.assign(hops_, 1);
    if (settings_.reward.final_reward != FinalReward::kUntaken) return rules;
    // Only such a course pays, so the last hop practises the choice that it faces in a search.
    rules.may_end = [&catalogue = world_.catalogue, learners](size_t start, uint32_t node) {
      const Ids history = catalogue.histories[learners[start]];
      return catalogue.is_course(node) && std::find(history.begin(), history.end(), node) == history.end();
    };
    return rules;
  }

  void record(size_t episode) {
    const Span<uint32_t> nodes(&episodes_.nodes[episode * (hops_ + 1)], hops_ + 1);
    const Span<uint32_t> relations(&episodes_.relations[episode * (hops_ + 1)], hops_ + 1);
    nodes[0] = world_.node_of(learners_[episode]);
    for (size_t hop = 0; hop < hops_; ++hop) {
      Decision& decision = decisions_[episode * hops_ + hop];
      if (decision.nodes.empty()) decision = {{nodes[hop]}, {kStay}, {1}};  // a dead end
      nodes[hop + 1] = decision.nodes[decision.chosen];
      relations[hop + 1] = decision.relations[decision.chosen];

      const State state =
          state_of(world_.environment, walkers_[episode], nodes.first(hop + 1), relations.first(hop + 1));
      float* token = inputs_.tokens.row(episode * hops_ + hop);
      for (size_t i = 0; i < state.length; ++i)
        token = std::copy_n(state.tokens[i], policy_.weights.dim, token);
      std::fill_n(token, (kStateTokens - state.length) * policy_.weights.dim, 0.0f);
    }
    Reward(world_.catalogue, world_.scorer, settings_.reward)
        .pay(nodes, relations, &episodes_.rewards[episode * hops_]);
  }

  const CourseEnvironment& world_;
  const PackedPolicy policy_;
  const RolloutSettings& settings_;
  Ids learners_;
  NetworkInputs inputs_;
  size_t hops_;
  std::vector<Walker> walkers_;
  std::vector<Decision> decisions_;
  Episodes episodes_;
};

}  // namespace

Episodes roll_out(const CourseEnvironment& world, const PolicyWeights& weights,
                  const RolloutSettings& settings, Ids learners, uint64_t seed, const NetworkInputs& inputs) {
  Rollout rollout(world, weights, settings, learners, inputs);
  const size_t share = std::max(kLeastEpisodes, pieces(learners.size(), thread_limit()));
  parallel_for(learners.size(), share,
               [&](Chunk chunk) { rollout.play(chunk.begin, chunk.end - chunk.begin, seed); });
  return std::move(rollout).finish();
}

}  // namespace kgtrail
