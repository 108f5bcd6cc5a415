// Which courses of a history a TransE score owes most to.
#pragma once

#include <vector>

#include "cpu/kernels/best_n.h"
#include "cpu/methods/transe/courses.h"

namespace kgtrail {

// A course's influence is what a score loses if the learner's vector is fitted without it. One Newton step
// from the present vector estimates that for the whole history at once. One for each thread.
class Influences {
 public:
  explicit Influences(const CourseEmbeddings& embeddings) : embeddings_(embeddings) {}

  // The history, the most influential on the score of `course` first. Valid until the next call. What does
  // not depend on the course is kept while `vector` has the same address, or until forget().
  Ids sources(const float* vector, Ids history, uint32_t course);
  void forget() { vector_ = nullptr; }

 private:
  void find_pulls(Ids fitted);

  const CourseEmbeddings& embeddings_;
  const float* vector_ = nullptr;
  std::vector<float> pulls_;    // of each course that the fit reads
  std::vector<float> inverse_;  // of their penalised Gram matrix; none for a long history
  std::vector<float> gram_, overlaps_, influences_;
  std::vector<uint32_t> sources_;
  BestN best_;
};

}  // namespace kgtrail
