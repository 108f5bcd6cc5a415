// The ranker's features. Training and serving both take them from here.
#pragma once

#include <vector>

#include "cpu/methods/trail/encoder.h"
#include "cpu/methods/trail/evidence.h"

namespace kgtrail {

// Numbers that describe a course alone, such as its popularity.
inline constexpr size_t kTraits = 6;

// All of a model but its ranker.
struct TrailSources {
  Catalogue catalogue;
  Shortcuts shortcuts;
  Graph attributes;
  ConstMatrix traits;
  EncoderWeights encoder;
};

// A row of features: each pool's path weights, the encoder's logit, the history's length, the course's
// traits.
inline size_t feature_count(const Catalogue& catalogue) {
  return pool_count(catalogue) * kPathKinds + 2 + kTraits;
}

// The part of a history that counts: its end.
inline Ids counted(Ids history) { return history.last(std::min<size_t>(history.size(), 256)); }

// One thread's working memory.
class TrailFeatures {
 public:
  TrailFeatures(const TrailSources& sources, const ResidualNetwork& encoder);

  // The histories stay valid until the next call. Below, `i` is a place among them.
  void prepare(Span<const Ids> histories);

  // One row for each course.
  void compute(size_t i, Ids courses, Matrix features);

  // How each counted course of the history is linked to `course`.
  struct Links {
    ConstMatrix weights;  // as from Evidence::split
    Ids shortcuts;
  };
  Links links(size_t i, uint32_t course);

  // Row r is what the course's features would be without the r-th counted course, of two or more.
  void compute_leave_one_out(size_t i, uint32_t course, const Links& links, Matrix features);

 private:
  void turn_to(size_t i);
  void complete(Ids courses, size_t length, Matrix features) const;

  const TrailSources& sources_;
  Evidence evidence_;
  Encoder encoder_, leave_one_out_encoder_;

  std::vector<Ids> histories_;
  ConstMatrix learners_;
  size_t current_ = kNone;
  ConstMatrix leave_one_out_;  // of the current history; no rows until they are needed
  std::vector<float> logits_, link_weights_;
  std::vector<uint32_t> link_shortcuts_, places_, repeated_;
};

}  // namespace kgtrail
