// TransE over a catalogue, as the rankers use it: a learner's vector, and exact scores of courses.
#pragma once

#include <vector>

#include "cpu/kernels/transe.h"
#include "cpu/serving/ranker.h"

namespace kgtrail {

// The nodes are the catalogue's, then its learners. The relations are those of Catalogue::facts, then
// `enrolled` and its reverse.
struct CourseEmbeddings : Embeddings {
  TransELoss loss;
  float popularity = 0;  // how much of the log of a course's sampling weight its score gets back

  uint32_t enrolled() const { return static_cast<uint32_t>(relations.rows - 2); }
};

class CourseScorer {
 public:
  CourseScorer(const Catalogue& catalogue, const CourseEmbeddings& embeddings);

  const CourseEmbeddings& embeddings() const { return embeddings_; }

  // Writes dim() values: a known learner's own, or those fitted to the history of someone new.
  void learner_vector(const Learner& learner, float* vector) const;
  // Minimises the training loss over one learner's vector, with all else frozen.
  void fit(Ids history, float* vector) const;
  // A score depends on the vector and the course alone, to the last bit.
  void score(const float* vector, Ids courses, Span<float> scores) const;

 private:
  CourseEmbeddings embeddings_;
  size_t first_learner_;
  std::vector<float> offsets_;       // what each course's score adds to (learner + enrolled) . course
  std::vector<uint32_t> negatives_;  // drawn once, for every fit
};

// Fits distinct learners' rows of `nodes` to their histories, on all threads.
void fit_learners(const Catalogue& catalogue, const CourseEmbeddings& embeddings, Ids learners, Matrix nodes);

}  // namespace kgtrail
