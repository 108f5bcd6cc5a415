// One step that a path could take, and the order in which such steps are preferred.
#pragma once

#include <bit>
#include <cfloat>

#include "core/span.h"

namespace kgtrail {

// The relation of a self-loop, the one step that may lead to a node already on the path.
inline constexpr uint32_t kStay = kNone;

struct Move {
  uint32_t node;
  uint32_t relation;
  float score;
};

// Rises with the score. Every NaN is lowest, whatever its sign, on which processors disagree.
constexpr uint32_t score_order(float score) {
  const auto bits = std::bit_cast<uint32_t>(score + 0.0f);  // the sum turns -0 into 0
  const uint32_t order = bits >> 31 ? ~bits : bits | 0x80000000;
  return score == score ? order : 0;
}

// The higher score wins, then the lower node, then the lower relation.
constexpr bool is_better(const Move& a, const Move& b) {
  if (a.score < b.score || a.score > b.score) return a.score > b.score;  // the usual case, in one comparison
  if (score_order(a.score) != score_order(b.score)) return score_order(a.score) > score_order(b.score);
  return a.node != b.node ? a.node < b.node : a.relation < b.relation;
}

// How the scores of a path's steps make its own.
enum class Total { kProduct, kSum };

constexpr float empty_path_score(Total total) { return total == Total::kProduct ? 1 : 0; }

constexpr float longer_path_score(Total total, float path, float step) {
  if (total == Total::kSum) return path + step;
  const bool overflowed = path > FLT_MAX || path < -FLT_MAX;
  return step == 0 && overflowed ? 0 : path * step;  // infinity times 0 would be NaN
}

constexpr bool revisits(Ids path, uint32_t relation, uint32_t node) {
  bool found = false;
  for (const uint32_t visited : path) found |= visited == node;
  return found && relation != kStay;
}

// A bit for each pattern that allows `relation`, given what each asks for at this hop. With none, all bits.
constexpr uint64_t patterns_followed(Ids asked, uint32_t relation) {
  uint64_t followed = asked.empty() ? ~uint64_t{0} : 0;
  for (size_t p = 0; p < asked.size(); ++p)
    followed |= uint64_t{asked[p] == kNone || asked[p] == relation} << p;
  return followed;
}

}  // namespace kgtrail
