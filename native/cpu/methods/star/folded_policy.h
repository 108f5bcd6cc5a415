// StAR's actor, rearranged for search. The first layer is linear in the tokens and in the attention's heads,
// so each distinct token of a batch is projected once, and W^O is multiplied into that layer ahead of time.
//
// Shapes as in policy.h; H is the first hidden layer's width.
#pragma once

#include "cpu/kernels/gemm.h"
#include "cpu/methods/star/policy.h"

namespace kgtrail {

// Immutable, and shared by all threads. It views the biases of `weights`.
struct PackedPolicy {
  explicit PackedPolicy(const PolicyWeights& weights);

  PolicyWeights weights;
  std::array<PackedMatrix, kStateTokens> tokens;
  std::vector<PackedMatrix> layers;  // the first takes the heads of all tokens
};

class FoldedPolicy final : public Policy {
 public:
  explicit FoldedPolicy(const PackedPolicy& packed) : packed_(packed) {}

  ConstMatrix preferences(Span<const State> states) override;

 private:
  using Projections = std::array<const float*, kStateTokens>;

  void project(Span<const State> states, size_t place);

  const PackedPolicy& packed_;
  std::vector<Projections> projections_;  // of each state
  std::vector<const float*> distinct_;
  std::vector<uint32_t> slots_, rows_;
  std::vector<float> tokens_, projected_[kStateTokens], mixed_, units_[2];
};

}  // namespace kgtrail
