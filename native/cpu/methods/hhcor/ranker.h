// Serves HHCoR.
#pragma once

#include <memory>
#include <optional>

#include "cpu/methods/hhcor/policy.h"
#include "cpu/serving/ranker.h"
#include "cpu/serving/shortcuts.h"

namespace kgtrail {

struct HhcorModel {
  HhcorWeights policy;
  ConstMatrix courses;  // a course's score is its row times the learner's query, plus its bias
  Floats bias;
  std::optional<Shortcuts> shortcuts;  // where the candidates come from; without them, from LinkedCourses
  size_t candidates = 0;
};

std::unique_ptr<Ranker> make_hhcor_ranker(const Catalogue& catalogue, const HhcorModel& model);

}  // namespace kgtrail
