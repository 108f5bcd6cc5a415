// From the paths of StAR's beam to those that a learner may be shown.
#pragma once

#include "cpu/graph/beam.h"
#include "cpu/serving/catalogue.h"
#include "cpu/serving/paths.h"

namespace kgtrail {

// One for each thread.
class BeamLinks {
 public:
  // `enrolled` is as in build_walk_graph().
  BeamLinks(const Catalogue& catalogue, uint32_t enrolled) : catalogue_(catalogue), enrolled_(enrolled) {}

  // How the walks from `first` up to `end` come to `course` from the course before it, the most probable
  // first. They have no self-loops, and hide who a learner is. Valid until the next call.
  const Paths& to(uint32_t course, const BeamPaths& walks, uint32_t first, uint32_t end);

 private:
  Path last_link(Ids nodes, Ids relations);

  const Catalogue& catalogue_;
  uint32_t enrolled_;
  std::vector<uint32_t> found_;
  std::vector<Step> steps_;
  Paths links_;
};

}  // namespace kgtrail
