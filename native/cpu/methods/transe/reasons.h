// Explains a TransE score by the courses of the history that raise it most.
#pragma once

#include <vector>

#include "cpu/kernels/best_n.h"
#include "cpu/methods/transe/courses.h"

namespace kgtrail {

// One for each thread.
class InfluenceReasons {
 public:
  InfluenceReasons(const Catalogue& catalogue, const CourseScorer& scorer)
      : catalogue_(catalogue), scorer_(scorer) {}

  // Adds up to `most` paths to `course`, for the learner who has this vector and history.
  void add(const float* vector, Ids history, uint32_t course, size_t most, Paths& paths);

 private:
  const Catalogue& catalogue_;
  const CourseScorer& scorer_;
  std::vector<float> influences_;
  std::vector<uint32_t> sources_;
  BestN best_;
};

}  // namespace kgtrail
