#include "cpu/methods/star/reasons.h"

#include <algorithm>

namespace kgtrail {
namespace {

bool same_relation(const Step& a, const Step& b) { return a.relation == b.relation; }
bool same_node(const Step& a, const Step& b) { return a.node == b.node; }

}  // namespace

size_t BeamReasons::add(const BeamPaths& walks, uint32_t first, uint32_t end, uint32_t course, size_t most,
                        Paths& paths) {
  found_.clear();
  for (uint32_t walk = first; walk < end; ++walk) {
    if (walks.last_node(walk) == course) found_.push_back(walk);
  }
  std::sort(found_.begin(), found_.end(), [&](uint32_t a, uint32_t b) {
    return is_better({a, 0, walks.scores[a]}, {b, 0, walks.scores[b]});
  });

  shown_.offsets.resize(1);
  shown_.steps.clear();
  picked_.clear();
  for (const bool wants_new_kind : {true, false}) {
    for (uint32_t i = 0; i < found_.size() && picked_.size() < most; ++i) {
      if (i == shown_.size()) show(walks, found_[i], shown_);
      const Span<const Step> steps = steps_of(i);
      const auto repeats = [&](uint32_t other) {
        const Span<const Step> its = steps_of(other);
        const auto alike = [&](auto same) {
          return std::equal(steps.begin(), steps.end(), its.begin(), its.end(), same);
        };
        return alike(same_node) || (wants_new_kind && alike(same_relation));
      };
      if (std::none_of(picked_.begin(), picked_.end(), repeats)) picked_.push_back(i);
    }
  }
  std::sort(picked_.begin(), picked_.end());
  for (const uint32_t i : picked_) show(walks, found_[i], paths);
  return picked_.size();
}

// Leaves out the asking learner and self-loops, and hides who any other learner is.
void BeamReasons::show(const BeamPaths& walks, uint32_t walk, Paths& paths) const {
  const Ids nodes = walks.nodes_of(walk), relations = walks.relations_of(walk);
  for (size_t i = 1; i < nodes.size(); ++i) {
    if (relations[i] == kStay) continue;
    const uint32_t relation = relations[i] >= enrolled_ ? kEnrolled : relations[i];
    const bool starts = paths.steps.size() == paths.offsets.back();
    paths.steps.push_back({nodes[i] < catalogue_.nodes() ? nodes[i] : kLearner, starts ? kNone : relation});
  }
  paths.end_path();
}

Span<const Step> BeamReasons::steps_of(size_t path) const {
  return {shown_.steps.data() + shown_.offsets[path], shown_.steps.data() + shown_.offsets[path + 1]};
}

}  // namespace kgtrail
