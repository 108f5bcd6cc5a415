#include "cpu/methods/hhcor/hypergraph.h"

#include <algorithm>
#include <cmath>

#include "core/random.h"

namespace kgtrail {
namespace {

// A course that has faded to this in a trace is left out of it.
constexpr float kFaded = 1e-3f;

void clear(OwnedLists& lists) {
  lists.offsets.resize(1);
  lists.values.clear();
}

// The squares of the weights add up to 1, so that a sum of unrelated vectors is as long as one of them.
void add_courses(History window, float decay, Part& part) {
  size_t kept = 0;
  float squares = 0;
  for (float weight = 1; kept < window.size() && weight > kFaded;
       weight *= window.step(window.size() - ++kept, decay)) {
    squares += weight * weight;
  }
  const size_t first = part.weights.size();
  for (size_t i = 0; i < window.size(); ++i) {
    if (i + kept >= window.size()) {
      part.held.values.push_back(part.members.values.size());
      part.members.values.push_back(window[i]);
    }
    part.held.end_list();
  }
  part.members.end_list();
  part.weights.resize(first + kept);
  float weight = 1 / std::sqrt(squares);
  for (size_t back = 1; back <= kept; weight *= window.step(window.size() - back++, decay))
    part.weights[first + kept - back] = weight;
  part.shares.insert(part.shares.end(), part.weights.begin() + first, part.weights.end());
}

// The courses take turns, the latest first, so that one with many concepts does not crowd out the rest.
void choose_members(Lists offers, size_t most, OwnedLists& members) {
  std::vector<uint32_t>& chosen = members.values;
  const size_t first = chosen.size();
  for (size_t turn = 0, seen = 0; seen < offers.values.size() && chosen.size() - first < most; ++turn) {
    for (size_t course = offers.size(); course-- > 0 && chosen.size() - first < most;) {
      if (turn >= offers.length(course)) continue;
      ++seen;
      const uint32_t vertex = offers[course][turn];
      if (std::find(chosen.begin() + first, chosen.end(), vertex) == chosen.end()) chosen.push_back(vertex);
    }
  }
  members.end_list();
}

}  // namespace

void LearnerHypergraphs::build(Span<const Activity> batch) {
  windows_.clear();
  for (Part& part : parts_) {
    clear(part.members);
    clear(part.held);
    part.weights.clear();
    part.shares.clear();
  }
  for (const Activity& activity : batch) {
    const History window = add_window(activity.history);
    auto part = parts_.begin();
    for (const Channel& channel : plan_.channels) add_hyperedge(channel, window, activity.views, *part++);
    for (const float decay : plan_.decays) add_courses(window, decay, *part++);
  }
}

History LearnerHypergraphs::add_window(History history) {
  if (plan_.ordered || history.size() <= plan_.max_courses) {
    windows_.add(history.latest(plan_.max_courses));
  } else {
    // By a hash, so that one course more or less leaves the rest of the sample as it was.
    sample_.resize(plan_.max_courses);
    std::partial_sort_copy(history.begin(), history.end(), sample_.begin(), sample_.end(),
                           [](uint32_t a, uint32_t b) { return Random(a).bits() < Random(b).bits(); });
    windows_.add(Ids(sample_));
  }
  return windows()[windows().size() - 1];
}

void LearnerHypergraphs::add_offers(const Channel& channel, uint32_t course, Ids views) {
  const Ids content = channel.content[course];
  std::vector<uint32_t>& offered = offers_.values;
  if (channel.kind == Channel::Kind::kConcept) {
    offered.insert(offered.end(), content.begin(),
                   content.begin() + std::min(content.size(), plan_.max_members));
  } else {
    const Ids few = views.size() < content.size() ? views : content;
    const Ids many = views.size() < content.size() ? content : views;
    for (size_t i = 0; i < few.size() && offered.size() - offers_.offsets.back() < plan_.max_members; ++i) {
      if (std::binary_search(many.begin(), many.end(), few[i])) offered.push_back(few[i]);
    }
  }
  offers_.end_list();
}

void LearnerHypergraphs::add_hyperedge(const Channel& channel, History window, Ids views, Part& part) {
  if (channel.kind == Channel::Kind::kCourse) return add_courses(window, 1, part);
  clear(offers_);
  for (const uint32_t course : window) add_offers(channel, course, views);
  const size_t first = part.members.values.size(), first_held = part.held.values.size();
  choose_members(offers_.view(), plan_.max_members, part.members);
  const Ids members = Ids(part.members.values).subspan(first);

  holders_.assign(members.size(), 0);
  for (size_t course = 0; course < window.size(); ++course) {
    for (const uint32_t vertex : offers_.view()[course]) {
      const size_t place = std::find(members.begin(), members.end(), vertex) - members.begin();
      if (place == members.size()) continue;
      part.held.values.push_back(first + place);
      ++holders_[place];
    }
    part.held.end_list();
  }
  const float weight = 1 / std::sqrt(static_cast<float>(members.size()));
  part.weights.resize(first + members.size(), weight);
  for (const uint32_t member : Ids(part.held.values).subspan(first_held)) {
    part.shares.push_back(weight / static_cast<float>(holders_[member - first]));
  }
}

}  // namespace kgtrail
