// The paths that explain recommendations.
#pragma once

#include <initializer_list>
#include <vector>

#include "core/span.h"

namespace kgtrail {

// Relations beyond those of Catalogue::facts. src/methods/recommender.ts knows the same numbers.
inline constexpr uint32_t kEnrolled = kNone - 1;
inline constexpr uint32_t kTakenWith = kNone - 2;
inline constexpr uint32_t kTakenNext = kNone - 3;
inline constexpr uint32_t kTakenBefore = kNone - 4;  // kTakenNext, reversed
inline constexpr uint32_t kWord = kNone - 5;         // between a course and a word, either way
inline constexpr uint32_t kMatches = kNone - 6;      // from an interest
// Counting from here wraps round to the relations of facts, so that one table holds them all.
inline constexpr uint32_t kFirstRelation = kMatches;

inline bool is_counted(uint32_t relation) { return relation >= kTakenBefore && relation <= kTakenWith; }

// Stands for any learner, so that no path can identify one.
inline constexpr uint32_t kLearner = kNone;

struct Step {
  uint32_t node = kNone;
  uint32_t relation = kNone;  // that led here; kNone on a path's first step
  uint32_t count = 0;         // the learners behind a counted step
};

using Path = Span<const Step>;

// Path i is steps[offsets[i]] up to steps[offsets[i + 1]].
struct Paths {
  std::vector<uint32_t> offsets{0};
  std::vector<Step> steps;

  size_t size() const { return offsets.size() - 1; }
  Path operator[](size_t i) const { return Path(steps).subspan(offsets[i], offsets[i + 1] - offsets[i]); }
  void end_path() { offsets.push_back(static_cast<uint32_t>(steps.size())); }
  void pop() {
    offsets.pop_back();
    steps.resize(offsets.back());
  }
  void add(std::initializer_list<Step> path) {
    steps.insert(steps.end(), path);
    end_path();
  }
};

}  // namespace kgtrail
