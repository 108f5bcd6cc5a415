#include "cpu/methods/star/policy_scorer.h"

#include <algorithm>

namespace kgtrail {
namespace {

// Enough states to repay a pass over the weights, and few enough to stay in the cache.
constexpr size_t kBlockPaths = 192;

// Where the paths that share the start of `path` end.
size_t end_of_start(const BeamPaths& paths, size_t path) {
  return std::upper_bound(paths.starts.begin(), paths.starts.end(), paths.starts[path]) -
         paths.starts.begin();
}

}  // namespace

Span<const Walker> PolicyScorer::walkers_for(const Beam& beam) {
  if (!walkers_.empty()) return walkers_;
  if (beam.hop() == 0) {
    node_walkers_.assign(beam.paths().size(), {});
    for (size_t i = 0; i < node_walkers_.size(); ++i) {
      node_walkers_[i].vector = environment_.nodes.row(beam.paths().nodes[i]);
    }
  }
  return node_walkers_;
}

void PolicyScorer::expand(Beam& beam) {
  const BeamPaths& paths = beam.paths();
  const Span<const Walker> walkers = walkers_for(beam);
  const auto wanted_by = [&](size_t path) {
    return beam.is_last_hop() ? walkers[paths.starts[path]].wanted : 0;
  };
  for (size_t first = 0; first < paths.size();) {
    size_t end = std::min(first + kBlockPaths, paths.size());
    if (wanted_by(end - 1) > 0)
      end = end_of_start(paths, end - 1);  // widening looks at all of a start's paths
    agent_.consider(beam, walkers, first, end);
    while (first < end) {
      const size_t next = std::min(end, end_of_start(paths, first));
      extend(beam, first, next, wanted_by(first));
      first = next;
    }
  }
}

// These paths share a start.
void PolicyScorer::extend(Beam& beam, size_t first, size_t end, size_t wanted) {
  moves_.clear();
  move_offsets_.assign(1, 0);
  for (size_t path = first; path < end; ++path) {
    const Choice choice = agent_.choice(path);
    const size_t from = moves_.size();
    moves_.resize(from + choice.size());
    for (size_t i = 0; i < choice.size(); ++i) {
      moves_[from + i] = {choice.nodes[i], choice.relations[i], choice.probabilities[i]};
    }
    move_offsets_.push_back(moves_.size());
  }
  const size_t width = std::max<size_t>(beam.width(), width_that_reaches(wanted));
  for (size_t i = 0; i < end - first; ++i) {
    beam.extend(first + i, {moves_.data() + move_offsets_[i], moves_.data() + move_offsets_[i + 1]}, width);
  }
}

// The least width at which the moves reach `wanted` distinct nodes, or at which they run out.
size_t PolicyScorer::width_that_reaches(size_t wanted) {
  reached_.clear();
  size_t width = 0;
  for (bool more = true; more && reached_.size() < wanted; ++width) {
    more = false;
    for (size_t i = 0; i + 1 < move_offsets_.size() && reached_.size() < wanted; ++i) {
      if (move_offsets_[i] + width >= move_offsets_[i + 1]) continue;
      Move *const next = &moves_[move_offsets_[i] + width], *const end = moves_.data() + move_offsets_[i + 1];
      std::iter_swap(next, std::min_element(next, end, [](auto& a, auto& b) { return is_better(a, b); }));
      const auto place = std::lower_bound(reached_.begin(), reached_.end(), next->node);
      if (place == reached_.end() || *place != next->node) reached_.insert(place, next->node);
      more = true;
    }
  }
  return width;
}

}  // namespace kgtrail
