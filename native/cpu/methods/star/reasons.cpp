#include "cpu/methods/star/reasons.h"

#include <algorithm>

namespace kgtrail {

const Paths& BeamLinks::to(uint32_t course, const BeamPaths& walks, uint32_t first, uint32_t end) {
  found_.clear();
  for (uint32_t walk = first; walk < end; ++walk) {
    if (walks.last_node(walk) == course) found_.push_back(walk);
  }
  std::sort(found_.begin(), found_.end(), [&](uint32_t a, uint32_t b) {
    return is_better({a, 0, walks.scores[a]}, {b, 0, walks.scores[b]});
  });

  links_.offsets.resize(1);
  links_.steps.clear();
  for (const uint32_t walk : found_) {
    const Path link = last_link(walks.nodes_of(walk), walks.relations_of(walk));
    links_.steps.insert(links_.steps.end(), link.begin(), link.end());
    links_.end_path();
  }
  return links_;
}

// A walk's first node is the learner who asks, and its first step is to a course of their history.
Path BeamLinks::last_link(Ids nodes, Ids relations) {
  steps_.clear();
  for (size_t i = 1; i < nodes.size(); ++i) {
    if (relations[i] == kStay) continue;
    if (!steps_.empty() && catalogue_.is_course(steps_.back().node)) steps_.assign(1, {steps_.back().node});
    const uint32_t node = nodes[i] < catalogue_.nodes() ? nodes[i] : kLearner;
    steps_.push_back({node, relations[i] >= enrolled_ ? kEnrolled : relations[i]});
  }
  return steps_;
}

}  // namespace kgtrail
