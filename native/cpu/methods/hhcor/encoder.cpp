#include "cpu/methods/hhcor/encoder.h"

#include <algorithm>
#include <numeric>

#include "core/scratch.h"
#include "cpu/kernels/hyperedge.h"

namespace kgtrail {

VertexEncoder::VertexEncoder(const VertexWeights& weights) : weights_(weights), ones_(weights.dim(), 1.0f) {
  for (const ConstMatrix projection : weights.projections) projections_.emplace_back(projection);
}

// A row for each member of the part.
ConstMatrix VertexEncoder::attend(const Part& part, size_t place) {
  const size_t count = part.members.values.size(), dim = weights_.dim();
  const Matrix members = scratch_matrix(members_, count, dim);
  for (size_t i = 0; i < count; ++i)
    std::copy_n(weights_.vertices.row(part.members.values[i]), dim, members.row(i));
  if (place >= projections_.size() || count == 0) return members;

  const Matrix keys = scratch_matrix(keys_, count, dim), attended = scratch_matrix(attended_, count, dim);
  gemm(members, projections_[place], keys);
  places_.resize(count);
  std::iota(places_.begin(), places_.end(), 0);
  const ConstMatrix learner_query{ones_.data(), count, dim, 0};
  const ConstMatrix queries = weights_.aggregation == Aggregation::kGat ? learner_query : ConstMatrix(keys);
  attend_within_hyperedges({members, queries, keys, weights_.heads, {part.members.offsets, places_}, {}},
                           attended);
  return attended;
}

void VertexEncoder::contributions(Span<const Part> parts, Matrix rows) {
  for (size_t place = 0; place < parts.size(); ++place) {
    const Part& part = parts[place];
    aggregate_hyperedges({attend(part, place), {}, {}, 0, part.held.view(), part.shares},
                         rows.col_range(place * weights_.dim(), weights_.dim()));
  }
}

}  // namespace kgtrail
