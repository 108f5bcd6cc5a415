#include "cpu/serving/co_enrolment.h"

#include <algorithm>
#include <array>

namespace kgtrail {
namespace {

constexpr std::array kStepWeights{1.0f, 0.5f, 0.25f};

}  // namespace

void CoEnrolments::count(uint32_t course) {
  std::fill_n(cells_.begin(), others_.size() + 1, CoEnrolment{});
  others_.clear();
  long_learners_.clear();
  for (const uint32_t learner : catalogue_.learners_of[course]) {
    const Ids history = catalogue_.histories[learner];
    others_.reserve(history.size());
    if (cells_.size() <= others_.size() + history.size())
      cells_.resize(2 * (others_.size() + history.size()));
    if (history.size() > kLongHistory) {
      long_learners_.push_back(learner);
    } else {
      const float share = 1.0f / history.size();
      for (const uint32_t other : history) {
        CoEnrolment& cell = cells_[others_.insert(other)];
        ++cell.together;
        cell.walk += share;
      }
    }
    if (catalogue_.ordered)
      count_order(history, std::find(history.begin(), history.end(), course) - history.begin());
  }
}

void CoEnrolments::count_order(Ids history, size_t place) {
  if (place == history.size()) return;
  const auto cell_at = [&](size_t i) -> CoEnrolment& { return cells_[others_.insert(history[i])]; };
  for (size_t step = 1; step <= kStepWeights.size(); ++step) {
    const float weight = kStepWeights[step - 1];
    if (step <= place) cell_at(place - step).previous += weight;
    if (place + step >= history.size()) continue;
    CoEnrolment& later = cell_at(place + step);
    ++later.soon_after;
    later.next += weight;
    later.adjacent += step == 1;
    cell_at(history.size() - step).ending += weight;
  }
}

uint32_t CoEnrolments::true_count(uint32_t other) const {
  const Ids learners = catalogue_.learners_of[other];
  uint32_t count = with(other).together;
  for (const uint32_t learner : long_learners_)
    count += std::binary_search(learners.begin(), learners.end(), learner);
  return count;
}

}  // namespace kgtrail
