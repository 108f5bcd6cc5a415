// Multi-head self-attention among the tokens of one of StAR's states (Eq. 2-3).
#pragma once

#include "core/span.h"

namespace kgtrail {

inline constexpr size_t kStateTokens = 6;
inline constexpr size_t kMaxHeads = 32;

struct Heads {
  size_t count = 0;
  size_t width = 0;

  size_t total() const { return count * width; }
};

// tokens[i] points to token i's query, key and value, heads.total() floats each. `mixed` gets the
// concatenated heads of each of kStateTokens tokens, with zeros for those past the end of `tokens`.
void attend(Heads heads, Span<const float* const> tokens, float* mixed);

// A batch of states, each a row with room for kStateTokens tokens.
struct ProjectedStates {
  Heads heads;
  ConstMatrix projected;
  Ids lengths;

  size_t state_width(size_t parts) const { return kStateTokens * parts * heads.total(); }
};

// The same for a batch, on all threads. Each matrix has a row for each state.
void attend(const ProjectedStates& batch, Matrix mixed);

// From the gradient by `mixed`, writes that by the tokens: (kStateTokens, 3, heads.total()) for each state.
void attend_backward(const ProjectedStates& batch, ConstMatrix upstream, Matrix gradient);

}  // namespace kgtrail
