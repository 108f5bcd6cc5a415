#include "cpu/methods/star/pruning.h"

#include "core/prefetch.h"
#include "cpu/graph/move.h"

namespace kgtrail {
namespace {

// What survives: every key above `key`, and the first `ties` that equal it.
struct Cut {
  uint32_t key;
  size_t ties;
};

}  // namespace
}  // namespace kgtrail

#define KGTRAIL_SIMD_SOURCE "cpu/methods/star/pruning.simd.h"
#include "core/simd_targets.h"

namespace kgtrail {

void cosine_rows(ConstMatrix table, Ids ids, const float* query, float* out) {
  KGTRAIL_SIMD(cosine_rows)(table, ids, query, out);
}

void keep_best(Actions& actions, size_t first, size_t most) {
  const size_t count = actions.size() - first;
  if (count <= most) return;
  thread_local std::vector<uint32_t> key_space;
  if (key_space.size() < count) key_space.resize(count);
  uint32_t* const keys = key_space.data();
  uint32_t *const nodes = &actions.nodes[first], *const relations = &actions.relations[first];
  float* const scores = &actions.scores[first];

  Cut cut = KGTRAIL_SIMD(find_cut)({scores, count}, most, keys);
  for (size_t i = 0, kept = 0; kept < most; ++i) {
    nodes[kept] = nodes[i];
    relations[kept] = relations[i];
    scores[kept] = scores[i];
    kept += keys[i] > cut.key;
    if (keys[i] == cut.key && cut.ties > 0) {
      --cut.ties;
      ++kept;
    }
  }
  actions.resize(first + most);
}

}  // namespace kgtrail
