#include "cpu/methods/trail/features.h"

#include <algorithm>

#include <cmath>
#include <numeric>

#include "core/prefetch.h"
#include "cpu/kernels/rows.h"
#include "cpu/methods/trail/math.h"

namespace kgtrail {
namespace {

// One over the weight at which each kind of path begins to tell.
constexpr std::array<float, kPathKinds> kGains{100, 300, 1000, 300, 100, 100, 100, 100,
                                               20,  20,  20,   20,  20,  20,  20,  20};

}  // namespace

TrailFeatures::TrailFeatures(const TrailSources& sources, const ResidualNetwork& encoder)
    : sources_(sources),
      evidence_(sources.catalogue, sources.shortcuts, sources.attributes),
      encoder_(sources.encoder, encoder),
      leave_one_out_encoder_(sources.encoder, encoder) {}

void TrailFeatures::prepare(Span<const Ids> histories) {
  histories_.resize(histories.size());
  std::transform(histories.begin(), histories.end(), histories_.begin(), counted);
  learners_ = encoder_.encode(histories_);
  current_ = kNone;
}

void TrailFeatures::turn_to(size_t i) {
  if (current_ == i) return;
  current_ = i;
  evidence_.read(histories_[i]);
  leave_one_out_ = {};
}

// The rows hold the sums of the path weights, and logits_ their logits.
void TrailFeatures::complete(Ids courses, size_t length, Matrix features) const {
  const size_t paths = pool_count(sources_.catalogue) * kPathKinds;
  for (size_t first = 0; first < paths; first += kPathKinds)
    compress(features.col_range(first, kPathKinds), kGains.data());
  const float log_length = std::log2(1.0f + length) / 4;
  for (size_t r = 0; r < features.rows; ++r) {
    float* rest = features.row(r) + paths;
    const float* traits = sources_.traits.row(courses[r]);
    rest[0] = logits_[r] / 4;
    rest[1] = log_length;
    for (size_t trait = 0; trait < kTraits; ++trait) rest[2 + trait] = traits[trait];
  }
}

void TrailFeatures::compute(size_t i, Ids courses, Matrix features) {
  const ConstMatrix vectors = sources_.encoder.vectors;
  for (const uint32_t course : courses) {
    prefetch(Floats(vectors.row(course), vectors.cols));
    __builtin_prefetch(sources_.traits.row(course));
  }
  turn_to(i);
  evidence_.sum(courses, features);
  logits_.resize(courses.size());
  dot_rows(vectors, courses, learners_.row(i), logits_.data());
  complete(courses, histories_[i].size(), features);
}

TrailFeatures::Links TrailFeatures::links(size_t i, uint32_t course) {
  turn_to(i);
  const Matrix weights = scratch_matrix(link_weights_, histories_[i].size(), kPathKinds);
  link_shortcuts_.resize(weights.rows);
  evidence_.split(course, weights.data, link_shortcuts_);
  return {weights, link_shortcuts_};
}

void TrailFeatures::compute_leave_one_out(size_t i, uint32_t course, const Links& links, Matrix features) {
  turn_to(i);
  const size_t length = histories_[i].size();
  if (leave_one_out_.rows == 0) {
    leave_one_out_ = leave_one_out_encoder_.encode_leave_one_out(histories_[i]);
    places_.resize(length);
    std::iota(places_.begin(), places_.end(), 0);
  }
  for (size_t pool = 0; pool < pool_count(sources_.catalogue); ++pool) {
    pool_leave_one_out(links.weights, kPoolDecays[pool], features.col_range(pool * kPathKinds, kPathKinds));
  }
  logits_.resize(length);
  dot_rows(leave_one_out_, places_, sources_.encoder.vectors.row(course), logits_.data());
  repeated_.assign(length, course);
  complete(repeated_, length - 1, features);
}

}  // namespace kgtrail
