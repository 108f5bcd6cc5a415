// What each course of a history adds to the learner's hyperedges (section 3.2). They are linear in the
// courses' weights, so the low-level agent can reweight a history without attending again.
#pragma once

#include <vector>

#include "cpu/kernels/gemm.h"
#include "cpu/methods/hhcor/hypergraph.h"

namespace kgtrail {

// Whom a vertex attends to: its whole hyperedge, nobody, or the members that the learner's node attends to.
enum class Aggregation { kHypergraph, kGcn, kGat };

struct VertexWeights {
  ConstMatrix vertices;                  // a row for each node
  std::vector<ConstMatrix> projections;  // one for each channel; none for kGcn
  Aggregation aggregation = Aggregation::kHypergraph;
  size_t heads = 0;

  size_t dim() const { return vertices.cols; }
};

class VertexEncoder {
 public:
  explicit VertexEncoder(const VertexWeights& weights);

  // `rows` has one for each course of each window, and dim columns for each part.
  void contributions(Span<const Part> parts, Matrix rows);

 private:
  ConstMatrix attend(const Part& part, size_t place);

  const VertexWeights& weights_;
  std::vector<PackedMatrix> projections_;
  std::vector<uint32_t> places_;
  std::vector<float> members_, keys_, attended_, ones_;
};

}  // namespace kgtrail
