#include "cpu/methods/trail/reasons.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cpu/serving/path_finder.h"

namespace kgtrail {
namespace {

// Below this, two courses share only what much of the catalogue does.
constexpr float kTellingLikeness = 0.03f;
// Counting the learners behind a pair that has no shortcut takes a step for each learner of the rarer course.
constexpr uint32_t kMostCounted = 512;

}  // namespace

void TrailReasons::list_sources(Ids history, uint32_t course, const TrailFeatures::Links& links,
                                Floats without) {
  sources_.resize(history.size());
  for (size_t i = 0; i < history.size(); ++i) {
    const float* channels = links.weights.row(i) + kShortcutKinds;
    const uint32_t edge = links.shortcuts[i];
    sources_[i] = {history[i],
                   std::isfinite(without[i]) ? without[i] : 0,
                   {course, kTakenWith, edge == kNone ? 0 : shortcuts_.together[edge]},
                   {course, kTakenNext, edge == kNone ? 0 : shortcuts_.soon_after[edge]},
                   std::reduce(channels, channels + kAttributeChannels, 0.0f,
                               [](float a, float b) { return std::max(a, b); })};
  }
}

bool TrailReasons::offers(const Source& source, Kind kind) const {
  if (kind == kByFact) return source.likeness >= kTellingLikeness;
  const Step& step = kind == kByNext ? source.next : source.with;
  return step.count > 0 && !source.counted && count_tells(catalogue_, source.course, step);
}

// "Soon after" says more than "also", where it holds for a good part of those who took both.
TrailReasons::Kind TrailReasons::best_kind(const Source& source) const {
  if (source.next.count >= source.with.count / 3 && offers(source, kByNext)) return kByNext;
  return offers(source, kByWith) ? kByWith : offers(source, kByNext) ? kByNext : kByFact;
}

bool TrailReasons::cite(Source& source, Kind kind, uint32_t course, Paths& paths) const {
  source.cited = true;
  if (kind == kByFact) return add_fact_path(catalogue_, source.course, course, paths);
  source.counted = true;
  paths.add({{source.course}, kind == kByNext ? source.next : source.with});
  return true;
}

// Returns kKinds if no course of the history has a path.
TrailReasons::Kind TrailReasons::cite_first(uint32_t course, Paths& paths) {
  for (size_t tried = 0; tried < sources_.size(); ++tried) {
    Source& source =
        *std::min_element(sources_.begin(), sources_.end(), [](const Source& a, const Source& b) {
          return std::pair(a.cited, a.without) < std::pair(b.cited, b.without);
        });
    const uint32_t fewest = std::min(catalogue_.enrolments(source.course), catalogue_.enrolments(course));
    if (source.with.count == 0 && fewest >= catalogue_.min_learners && fewest <= kMostCounted) {
      source.with.count = count_taken_with(catalogue_, source.course, course);
    }
    const Kind kind = best_kind(source);
    if (cite(source, kind, course, paths)) return kind;
  }
  return kKinds;
}

void TrailReasons::cite_bridge(uint32_t course, Paths& paths) {
  std::stable_sort(sources_.begin(), sources_.end(),
                   [](const Source& a, const Source& b) { return a.without < b.without; });
  std::vector<uint32_t> most_missed(sources_.size());
  std::transform(sources_.begin(), sources_.end(), most_missed.begin(),
                 [](const Source& source) { return source.course; });
  add_bridged_path(catalogue_, most_missed, course, paths);
}

// For a shared attribute the most alike, since the specific tells more than the broad; else the most missed.
TrailReasons::Source* TrailReasons::best_source(Kind kind) {
  const auto rank = [kind](const Source& source) {
    return kind == kByFact ? std::pair(false, -source.likeness) : std::pair(source.cited, source.without);
  };
  Source* best = nullptr;
  for (Source& source : sources_) {
    if ((best == nullptr || rank(source) < rank(*best)) && offers(source, kind)) best = &source;
  }
  return best;
}

TrailReasons::Source* TrailReasons::most_missed_uncited() {
  Source* best = nullptr;
  for (Source& source : sources_) {
    if (source.cited || (best != nullptr && source.without >= best->without)) continue;
    if (offers(source, best_kind(source))) best = &source;
  }
  return best;
}

// One of each kind but the first reason's. A kind comes twice only if that leaves fewer than `count`.
void TrailReasons::choose_more(Kind first, size_t count) {
  more_.clear();
  const auto choose = [&](Source& source, Kind kind) {
    source.cited = true;
    source.counted |= kind != kByFact;
    const auto weaker = [&](const Choice& other) { return other.source->without > source.without; };
    more_.insert(std::find_if(more_.begin(), more_.end(), weaker), {&source, kind});
  };
  for (const Kind kind : {kByNext, kByWith, kByFact}) {
    if (Source* source = kind == first ? nullptr : best_source(kind)) choose(*source, kind);
  }
  while (more_.size() < count) {
    Source* source = most_missed_uncited();
    if (source == nullptr) return;
    choose(*source, best_kind(*source));
  }
  more_.resize(count);
}

void TrailReasons::add(Ids history, uint32_t course, const TrailFeatures::Links& links, Floats without,
                       size_t most, Paths& paths) {
  list_sources(history, course, links, without);
  const Kind first = cite_first(course, paths);
  if (first == kKinds) return cite_bridge(course, paths);
  if (most <= 1) return;
  choose_more(first, most - 1);
  const size_t first_path = paths.size() - 1;
  for (const auto [source, kind] : more_) {
    if (cite(*source, kind, course, paths)) drop_if_padding(catalogue_, paths, first_path);
  }
}

}  // namespace kgtrail
