// A learner's courses, oldest first. Those of one time are a set: their order means nothing.
#pragma once

#include <algorithm>

#include "core/span.h"

namespace kgtrail {

struct History : Ids {
  Span<const uint8_t> ties;  // 1 for a course of the same time as the one before it; may be empty

  constexpr History() = default;
  constexpr History(Ids courses, Span<const uint8_t> ties = {}) : Ids(courses), ties(ties) {}

  constexpr bool tied(size_t i) const { return i > 0 && i < ties.size() && ties[i] != 0; }
  // What course i - 1 weighs beside course i, where each step back in time weighs `decay`.
  constexpr float step(size_t i, float decay) const { return tied(i) ? 1 : decay; }

  // The set that holds course i is from set_begin(i) up to set_end(i).
  constexpr size_t set_begin(size_t i) const {
    while (tied(i)) --i;
    return i;
  }
  constexpr size_t set_end(size_t i) const {
    while (tied(i + 1)) ++i;
    return i + 1;
  }

  constexpr History latest(size_t most) const {
    return {last(std::min(most, size())), ties.last(std::min(most, ties.size()))};
  }
};

struct Histories : Lists {
  Span<const uint8_t> ties;  // parallel to `values`, or empty

  constexpr History operator[](size_t i) const {
    return {Lists::operator[](i), ties.empty() ? ties : ties.subspan(offsets[i], length(i))};
  }
};

// Histories that own their memory, built one after another.
struct OwnedHistories {
  OwnedLists courses;
  std::vector<uint8_t> ties;

  void clear() {
    courses.offsets.resize(1);
    courses.values.clear();
    ties.clear();
  }
  // Leaves out the course at place `skipped`, if there is one.
  void add(History history, size_t skipped = kNone) {
    for (size_t i = 0; i < history.size(); ++i) {
      if (i == skipped) continue;
      courses.values.push_back(history[i]);
      ties.push_back(history.tied(i) && (i != skipped + 1 || history.tied(skipped)));
    }
    courses.end_list();
  }
  Histories view() const { return {courses.view(), ties}; }
};

}  // namespace kgtrail
