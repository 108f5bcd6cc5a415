// StAR's ranker: the policy's beam proposes courses and paths to them, and TransE scores them.
#pragma once

#include <optional>

#include "cpu/methods/star/policy_scorer.h"
#include "cpu/methods/star/walk_graph.h"
#include "cpu/serving/ranker.h"

namespace kgtrail {

// The most paths that one learner's beam may hold before its last hop.
inline constexpr size_t kMaxFrontier = 1 << 14;

struct StarModel {
  CourseEmbeddings embeddings;
  std::optional<PolicyWeights> weights;  // none for a uniform policy
  Pruning pruning;
  size_t hub_limit = 0;
  std::vector<uint32_t> widths;

  // The most paths that one learner's beam holds before its last hop, or kMaxFrontier + 1.
  size_t frontier() const;
};

class StarRanker : public Ranker {
 public:
  StarRanker(const Catalogue& catalogue, const StarModel& model);

  std::unique_ptr<RankerSession> open_session() const override;
  size_t batch_size() const override { return batch_size_; }
  // The papers' last hop takes one step, and fills a list of ten. Widening it further would flatter their
  // policies.
  size_t first_depth() const override { return widths_.back() == 1 ? 10 : Ranker::first_depth(); }

  // Leaves the learners' paths in `beam`. It is all that another device replaces.
  virtual void search(Beam& beam, PolicyScorer& scorer, Ids starts, Span<const Walker> walkers,
                      Span<const Allowed* const> allowed) const;

  const CourseEnvironment& world() const { return world_; }
  const PackedMatrix& directions() const { return directions_; }
  const PackedPolicy* policy() const { return policy_ ? &*policy_ : nullptr; }

 protected:
  // For another device's search: it prepares nothing of the CPU's.
  StarRanker(const Catalogue& catalogue, const StarModel& model, size_t batch_size);

  CourseEnvironment world_;
  std::vector<uint32_t> widths_;

 private:
  PackedMatrix directions_;
  std::optional<PackedPolicy> policy_;
  size_t batch_size_;
};

}  // namespace kgtrail
