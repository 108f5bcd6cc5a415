// Beam search under StAR's policy: a path scores the product of its steps' probabilities.
#pragma once

#include "cpu/methods/star/agent.h"

namespace kgtrail {

// One for each thread.
class PolicyScorer final : public StepScorer {
 public:
  // With no policy, a uniform one. Both arguments must outlive it.
  PolicyScorer(const Environment& environment, const PackedPolicy* policy)
      : environment_(environment), agent_(environment, policy) {}

  // One for each start of the next search. With none, each start walks as the graph's node that it is.
  void set_walkers(Span<const Walker> walkers) { walkers_ = walkers; }

  void expand(Beam& beam) override;

 private:
  Span<const Walker> walkers_for(const Beam& beam);
  void extend(Beam& beam, size_t first, size_t end, size_t wanted);
  size_t width_that_reaches(size_t wanted);

  const Environment& environment_;
  Agent agent_;
  Span<const Walker> walkers_;
  std::vector<Walker> node_walkers_;
  std::vector<Move> moves_;  // of one start's paths
  std::vector<size_t> move_offsets_;
  std::vector<uint32_t> reached_;
};

}  // namespace kgtrail
