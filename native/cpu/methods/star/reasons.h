// From the paths of StAR's beam to those that a learner is shown.
#pragma once

#include "cpu/graph/beam.h"
#include "cpu/serving/catalogue.h"
#include "cpu/serving/paths.h"

namespace kgtrail {

class BeamReasons {
 public:
  // `enrolled` is as in build_walk_graph().
  BeamReasons(const Catalogue& catalogue, uint32_t enrolled) : catalogue_(catalogue), enrolled_(enrolled) {}

  // Of the walks from `first` up to `end`, shows up to `most` that end at `course`: distinct, of different
  // kinds where there are such, the most probable first. Returns how many.
  size_t add(const BeamPaths& walks, uint32_t first, uint32_t end, uint32_t course, size_t most,
             Paths& paths);

 private:
  void show(const BeamPaths& walks, uint32_t walk, Paths& paths) const;
  Span<const Step> steps_of(size_t path) const;

  const Catalogue& catalogue_;
  uint32_t enrolled_;
  std::vector<uint32_t> found_, picked_;
  Paths shown_;  // of found_, as far as it has been needed
};

}  // namespace kgtrail
