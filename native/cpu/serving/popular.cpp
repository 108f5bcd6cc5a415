#include "cpu/serving/popular.h"

#include <algorithm>
#include <functional>

#include "cpu/kernels/top_n_math.h"

namespace kgtrail {
namespace {

constexpr size_t kMostRemembered = 1 << 24;  // bytes
// Listing one match costs as much as this many steps of a walk, which is quicker along a numeric column.
constexpr size_t kStepsPerListed = 4, kSkipsPerListed = 128;
// About how many matches a query takes.
constexpr size_t kUsualMatches = 20;

template <class T>
void append_bytes(std::string& key, Span<const T> values) {
  key.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

std::string key_of(Where where) {
  std::string key;
  for (const auto& [relation, values, negated, numbers, ranges, column] : where) {
    const size_t head[] = {relation, values.size(), negated, ranges.size(), reinterpret_cast<size_t>(column)};
    append_bytes<size_t>(key, head);
    append_bytes(key, values);
    append_bytes(key, ranges);
  }
  return key;
}

class PopularSession final : public RankerSession {
 public:
  explicit PopularSession(const Catalogue& catalogue) : catalogue_(catalogue), matches_(catalogue) {}

  void prepare(Span<const Learner> batch) override { batch_ = batch; }

  void candidates(size_t i, std::vector<uint32_t>& courses) override {
    matches_.offer(batch_[i].allowed, batch_[i].wanted, [&](uint32_t course) {
      courses.push_back(course);
      return true;
    });
  }

  void score(size_t, Ids courses, Span<float> scores) override {
    for (size_t j = 0; j < courses.size(); ++j) scores[j] = catalogue_.popularity(courses[j]);
  }

  // The history plays no part in the score, so no path from it is the reason.
  void explain(size_t, uint32_t, size_t, Paths&) override {}

 private:
  const Catalogue& catalogue_;
  PopularMatches matches_;
  Span<const Learner> batch_;
};

class PopularRanker final : public Ranker {
 public:
  explicit PopularRanker(const Catalogue& catalogue) : catalogue_(catalogue) {}

  std::unique_ptr<RankerSession> open_session() const override {
    return std::make_unique<PopularSession>(catalogue_);
  }

  bool is_personal() const override { return false; }

 private:
  const Catalogue& catalogue_;
};

}  // namespace

PopularMatches::Found& PopularMatches::recall(Where where) {
  if (bytes_ > kMostRemembered) {
    found_.clear();
    bytes_ = 0;
  }
  const auto [entry, is_new] = found_.try_emplace(key_of(where));
  if (is_new) {
    bytes_ += sizeof(*entry) + entry->first.size();
    Found& found = entry->second;
    const size_t courses = catalogue_.courses(), most = reach(catalogue_, where);
    const auto guide = std::ranges::find_if(where, [&](const Clause& clause) {
      return !clause.ranges.empty() && !clause.negated && reach(catalogue_, clause) == most;
    });
    if (guide != where.end()) found.guide = guide - where.begin();
    // A walk meets a match in every courses / most steps, at best.
    const size_t steps = most * (guide != where.end() ? kSkipsPerListed : kStepsPerListed);
    found.most_walked = steps * most < kUsualMatches * courses ? 0 : std::min(steps, courses);
  }
  return entry->second;
}

Ids PopularMatches::extend(Found& found, Where where, size_t count) {
  std::vector<uint32_t>& courses = found.courses;
  bytes_ -= sizeof(uint32_t) * courses.capacity();
  // Walk down the catalogue for only as long as that is cheaper than listing every match.
  while (courses.size() < count && found.walked < found.most_walked) {
    if (found.guide != kNone) {
      const Clause& guide = where[found.guide];
      found.walked = guide.column->next_popular(found.walked, found.most_walked, guide.ranges.front(),
                                                guide.ranges.back());
      if (found.walked == found.most_walked) break;
    }
    const uint32_t course = catalogue_.by_popularity()[found.walked++];
    if (matches(catalogue_.facts, where, course)) courses.push_back(course);
  }
  if (courses.size() < count && !found.whole && found.walked < catalogue_.courses()) {
    list_matches(catalogue_, where, courses);
    courses.shrink_to_fit();
    std::ranges::sort(courses, std::greater(),
                      [&](uint32_t course) { return rank_key(catalogue_.popularity(course), course); });
    found.whole = true;
  }
  bytes_ += sizeof(uint32_t) * courses.capacity();
  return courses;
}

std::unique_ptr<Ranker> make_popular_ranker(const Catalogue& catalogue) {
  return std::make_unique<PopularRanker>(catalogue);
}

}  // namespace kgtrail
