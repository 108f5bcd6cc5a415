#include "cpu/serving/interests.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "cpu/kernels/top_n_math.h"

namespace kgtrail {
namespace {

// How much a match counts, where one in the name, or of a whole value, counts 1.
constexpr float kPartOfValue = 0.7f, kInDescription = 0.45f, kEachRepeat = 0.05f;
// For each course wanted, this many that match are looked at, and this many steps may be taken to find them.
constexpr size_t kLookedAt = 3, kSteps = 128;

float word_strength(uint8_t count) {
  return count >= Words::kInName ? 1 : std::min(kInDescription + kEachRepeat * count, kPartOfValue);
}

}  // namespace

void InterestMatcher::read(const Interests& interests) {
  const TopicIndex& index = catalogue_.words.index;
  if (last_match_.empty()) {
    topics_ = SparseIndex(index.courses.size());
    met_ = SparseIndex(catalogue_.courses());
  }
  interests_ = interests;
  topics_.clear();
  matches_.clear();
  last_match_.assign(1, kNone);
  for (uint32_t interest = 0; interest < interests.weights.size(); ++interest) {
    for (const uint32_t term : interests.terms[interest]) {
      const Ids topics = index.topics[term];
      topics_.reserve(topics.size());
      last_match_.resize(topics_.size() + topics.size() + 1, kNone);
      for (size_t i = 0; i < topics.size(); ++i) {
        const uint32_t earlier = std::exchange(last_match_[topics_.insert(topics[i])], matches_.size());
        matches_.push_back({interest, term, i < index.exact[term] ? 1 : kPartOfValue, earlier});
      }
    }
  }
}

template <class Visit>
void InterestMatcher::for_each_match(uint32_t course, Visit visit) const {
  const auto visit_topic = [&](uint32_t slot, float strength, Step step) {
    for (uint32_t i = last_match_[slot]; i != kNone; i = matches_[i].earlier)
      visit(matches_[i], strength * matches_[i].strength, step);
  };
  const Words& words = catalogue_.words;
  for (uint32_t at = words.bags.offsets[course]; at < words.bags.offsets[course + 1]; ++at) {
    if (const uint32_t slot = topics_.find(catalogue_.word_node(words.bags.values[at])))
      visit_topic(slot, word_strength(words.counts[at]), {});
  }
  const Graph& facts = catalogue_.facts;
  for (uint32_t edge = facts.begin(course); edge < facts.end(course); ++edge) {
    if (const uint32_t slot = topics_.find(facts.tails[edge]))
      visit_topic(slot, 1, {facts.tails[edge], facts.relations[edge] ^ 1});
  }
}

float InterestMatcher::relevance(uint32_t course) const {
  std::array<float, Interests::kMost> best{};
  for_each_match(course, [&](const Match& match, float strength, Step) {
    best[match.interest] = std::max(best[match.interest], strength);
  });
  float sum = 0;
  for (size_t i = 0; i < interests_.weights.size(); ++i) sum += interests_.weights[i] * best[i];
  return sum;
}

// The topics take turns, so that each offers its first courses before any offers its later ones.
void InterestMatcher::find(const Allowed& allowed, size_t count, std::vector<uint32_t>& courses) {
  const Lists& holders = catalogue_.words.index.courses;
  met_.clear();
  met_.reserve(kLookedAt * count + topics_.size());
  bool more = true;
  for (size_t turn = 0, steps = 0; more && met_.size() < kLookedAt * count && steps < kSteps * count;
       ++turn) {
    more = false;
    for (size_t slot = 1; slot <= topics_.size(); ++slot) {
      // A topic that a term spells gives four courses for each of one that it is only a part of.
      const size_t share = matches_[last_match_[slot]].strength == 1 ? 4 : 1;
      if (share == 1 && met_.size() >= kLookedAt * count) continue;
      const Ids offered = holders[topics_.keys()[slot - 1]];
      met_.reserve(share);
      for (size_t i = share * turn; i < std::min(share * (turn + 1), offered.size()); ++i, ++steps) {
        if (allowed(offered[i])) met_.insert(offered[i]);
        more = true;
      }
    }
  }
  // Popularity only settles ties here.
  ranked_.clear();
  for (const uint32_t course : met_.keys()) {
    const float popularity = catalogue_.popularity(course);
    ranked_.push_back(rank_key(relevance(course) + 0.01f * popularity / (popularity + 100), course));
  }
  const auto cut = ranked_.begin() + std::min(count, ranked_.size());
  std::nth_element(ranked_.begin(), cut, ranked_.end(), std::greater());
  for (auto key = ranked_.begin(); key != cut; ++key) courses.push_back(key_id(*key));
}

bool InterestMatcher::explain(uint32_t course, Paths& paths) const {
  const Match* best = nullptr;
  float best_strength = 0;
  Step via;
  for_each_match(course, [&](const Match& match, float strength, Step step) {
    if (best != nullptr && std::pair(match.interest, -strength) >= std::pair(best->interest, -best_strength))
      return;
    best = &match;
    best_strength = strength;
    via = step;
  });
  if (best == nullptr) return false;
  const Step start{catalogue_.interest_node(best->term)};
  if (via.node == kNone) {
    paths.add({start, {course, kMatches}});
  } else {
    paths.add({start, {via.node, kMatches}, {course, via.relation}});
  }
  return true;
}

}  // namespace kgtrail
