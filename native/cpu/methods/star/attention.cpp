#include "cpu/methods/star/attention.h"

#include <utility>

#include "core/parallel.h"

#define KGTRAIL_SIMD_SOURCE "cpu/methods/star/attention.simd.h"
#include "core/simd_targets.h"

namespace kgtrail {
namespace {

template <class Body>
void for_each_state(const ProjectedStates& batch, Body body) {
  parallel_for(batch.lengths.size(), 24, [&](Chunk chunk) {
    for (size_t state = chunk.begin; state < chunk.end; ++state) {
      const float* tokens[kStateTokens];
      for (size_t i = 0; i < kStateTokens; ++i)
        tokens[i] = batch.projected.row(state) + i * 3 * batch.heads.total();
      body(state, Span<const float* const>(tokens, batch.lengths[state]));
    }
  });
}

}  // namespace

void attend(Heads heads, Span<const float* const> tokens, float* mixed) {
  KGTRAIL_SIMD(attend)(heads, tokens, mixed);
}

void attend(const ProjectedStates& batch, Matrix mixed) {
  for_each_state(batch, [&](size_t state, auto tokens) { attend(batch.heads, tokens, mixed.row(state)); });
}

void attend_backward(const ProjectedStates& batch, ConstMatrix upstream, Matrix gradient) {
  for_each_state(batch, [&](size_t state, auto tokens) {
    KGTRAIL_SIMD(attend_backward)(batch.heads, tokens, upstream.row(state), gradient.row(state));
  });
}

}  // namespace kgtrail
