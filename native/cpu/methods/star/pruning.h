// The kernels of StAR's two pruning layers (Algorithm 1). agent.cpp applies them.
#pragma once

#include <cmath>
#include <vector>

#include "core/host_device.h"
#include "core/span.h"

namespace kgtrail {

// Eq. 5 takes the cosine to the current node, and Algorithm 1 to the learner.
enum class CosineTo { kLearner, kCurrent };

struct Pruning {
  size_t max_actions = 0;  // N: what the environment keeps, by cosine
  size_t top_k = 0;        // K: what the policy keeps
  CosineTo cosine_to = CosineTo::kLearner;
  float dropout = 0;  // rho: the chance that the environment drops an action; 0 outside training
  bool self_loops = true;
};

// Edges to choose among, as parallel arrays that may be longer than size().
class Actions {
 public:
  std::vector<uint32_t> nodes, relations;
  std::vector<float> scores;

  size_t size() const { return size_; }
  void resize(size_t size) {
    size_ = size;
    if (size <= nodes.size()) return;
    nodes.resize(2 * size);
    relations.resize(2 * size);
    scores.resize(2 * size);
  }
  void add(uint32_t relation, uint32_t node) {
    resize(size_ + 1);
    nodes[size_ - 1] = node;
    relations[size_ - 1] = relation;
  }

 private:
  size_t size_ = 0;
};

// From a . b and the two squared lengths; 0 if either vector is zero.
KGTRAIL_HOST_DEVICE inline float cosine_of(float dot, float a_square, float b_square) {
  return dot / sqrtf(a_square * b_square + 1e-30f);
}

// Eq. 5: out[i] = cos(table[ids[i]], query)
void cosine_rows(ConstMatrix table, Ids ids, const float* query, float* out);

// Of the actions from `first` on, keeps the `most` with the highest scores, in the order that they had. Of
// equal scores the earlier wins.
void keep_best(Actions& actions, size_t first, size_t most);

}  // namespace kgtrail
