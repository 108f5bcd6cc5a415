#include "cpu/serving/recommendations.h"

namespace kgtrail {
namespace {

template <class T>
void append_values(std::vector<T>& values, const std::vector<T>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

void append_offsets(std::vector<uint32_t>& offsets, const std::vector<uint32_t>& more) {
  const uint32_t base = offsets.back();
  for (size_t i = 1; i < more.size(); ++i) offsets.push_back(base + more[i]);
}

}  // namespace

void Recommendations::clear() {
  for (std::vector<uint32_t>* const starts : {&offsets, &reason_offsets, &paths.offsets}) starts->resize(1);
  courses.clear();
  scores.clear();
  boosts.clear();
  reached.clear();
  paths.steps.clear();
}

void Recommendations::append(const Recommendations& more) {
  append_offsets(offsets, more.offsets);
  append_values(courses, more.courses);
  append_values(scores, more.scores);
  append_values(boosts, more.boosts);
  append_values(reached, more.reached);
  append_offsets(reason_offsets, more.reason_offsets);
  append_offsets(paths.offsets, more.paths.offsets);
  append_values(paths.steps, more.paths.steps);
}

}  // namespace kgtrail
