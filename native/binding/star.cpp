// StAR on a catalogue: its ranker, its graph, and training's rollouts.
#include "binding/device.h"
#include "binding/graph.h"
#include "binding/operation.h"
#include "binding/policy.h"
#include "binding/ranker.h"
#include "binding/transe.h"
#include "cpu/methods/star/ranker.h"
#include "cpu/methods/star/rollout.h"
#include "cuda/methods/star/ranker.h"

namespace kgtrail {
namespace {

constexpr size_t kMaxHops = 8, kMaxHubLimit = 1 << 20, kMaxEpisodes = 1 << 16;

// All but the policy's weights.
StarModel read_model(const Catalogue& catalogue, const Arguments& embeddings, const Arguments& config) {
  StarModel model;
  model.embeddings = read_course_embeddings(catalogue, embeddings, config.object("embedding"));
  model.pruning = read_pruning(config);
  model.hub_limit = config.count("hubLimit", 1, kMaxHubLimit);
  model.widths = config.counts("widths", 1, kMaxActions);
  if (model.widths.size() < 2 || model.widths.size() > kMaxHops || model.frontier() > kMaxFrontier) {
    config.reject("widths", "2 to 8 hops, with at most 16384 paths before the last", "others");
  }
  return model;
}

RankerBuilder read_star(const Catalogue& catalogue, const Arguments& args) {
  const Arguments tensors = args.object("tensors"), config = args.object("config");
  StarModel model = read_model(catalogue, tensors.object("embeddings"), config);
  if (!config.flag("uniform")) {
    model.weights = read_policy(tensors.object("policy"), config, model.embeddings.dim(),
                                model.embeddings.relations.rows);
  }
  if (on_cuda(args)) return [&catalogue, model] { return gpu::make_star_ranker(catalogue, model); };
  return [&catalogue, model] { return std::make_unique<StarRanker>(catalogue, model); };
}

RewardSettings read_reward(const Arguments& config) {
  const Arguments reward = config.object("reward");
  return {reward.number("centrality", 0, 100),
          reward.number("relevance", 0, 100),
          reward.number("final", 0, 100),
          reward.number("novelty", 0, 100),
          config.flag("patternOnly") ? 1 : reward.number("loopPenalty", 0, 1),
          reward.choice<FinalReward>("ending", {"cosine", "score", "taken", "untaken"})};
}

struct RolloutEnvironment {
  RolloutEnvironment(const Catalogue& catalogue, const StarModel& model, const RolloutSettings& settings)
      : world(catalogue, model.embeddings, model.hub_limit, model.pruning),
        weights(*model.weights),
        settings(settings) {}

  CourseEnvironment world;
  PolicyWeights weights;
  RolloutSettings settings;
};

// The weights are shared arrays, which the optimiser changes in place.
Work open_environment(const Arguments& args) {
  const Catalogue catalogue = read_catalogue(args.object("catalogue"));
  const Arguments config = args.object("config");
  StarModel model = read_model(catalogue, args.object("embeddings"), config);
  model.weights =
      read_policy(args.object("policy"), config, model.embeddings.dim(), model.embeddings.relations.rows);
  model.pruning.dropout = config.number("actionDropout", 0, 0.99);
  model.pruning.self_loops = true;
  const RolloutSettings settings{model.widths.size(), config.number("dropout", 0, 0.99), read_reward(config)};
  return [=] {
    return Result().set_handle("handle", std::make_shared<RolloutEnvironment>(catalogue, model, settings));
  };
}

Work play(const Arguments& args) {
  const RolloutEnvironment& environment = args.handle<RolloutEnvironment>("handle");
  const Ids learners = args.ids("learners", environment.world.catalogue.learners());
  if (learners.size() > kMaxEpisodes)
    args.reject("learners", "at most 65536", std::to_string(learners.size()));
  const uint64_t seed = args.count("seed", 0, kNone);
  const size_t states = learners.size() * environment.settings.hops;
  size_t units = 0;
  for (size_t l = 1; l < environment.weights.layers.size(); ++l)
    units += environment.weights.layers[l].weights.rows;
  const NetworkInputs inputs{args.output_matrix("tokens", states, kStateTokens * environment.weights.dim),
                             args.output_matrix("dropout", states, units)};
  return [=, &environment] {
    Episodes episodes =
        roll_out(environment.world, environment.weights, environment.settings, learners, seed, inputs);
    return Result()
        .set("nodes", std::move(episodes.nodes))
        .set("relations", std::move(episodes.relations))
        .set("rewards", std::move(episodes.rewards))
        .set("actionOffsets", std::move(episodes.actions.offsets))
        .set("actionNodes", std::move(episodes.actions.values))
        .set("actionRelations", std::move(episodes.action_relations))
        .set("probabilities", std::move(episodes.probabilities))
        .set("chosen", std::move(episodes.chosen));
  };
}

Work build_graph_to_walk(const Arguments& args) {
  const Catalogue catalogue = read_catalogue(args.object("catalogue"));
  const auto enrolled =
      static_cast<uint32_t>(args.count("enrolled", catalogue.facts.relation_count, 1 << 20));
  const size_t hub_limit = args.count("hubLimit", 1, kMaxHubLimit);
  return [=] { return result_of(build_walk_graph(catalogue, enrolled, hub_limit), false); };
}

const RankerKind kStar("star", read_star, Devices::kCpuAndCuda);
const Operation kOpen("openEnvironment", open_environment, Lifetime::kKept);
const Operation kRollOut("rollOut", play);
const Operation kWalkGraph("buildWalkGraph", build_graph_to_walk);

}  // namespace
}  // namespace kgtrail
