#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "cpu/serving/ranker.h"

namespace kgtrail {

// One thread's way down the courses that match a `where`, the most popular first. It remembers what it found
// for recent filters, so one that few popular courses match is searched for once and not for each query.
class PopularMatches {
 public:
  explicit PopularMatches(const Catalogue& catalogue) : catalogue_(catalogue) {}

  // Offers `take` the allowed courses in turn, until it has said yes `count` times.
  template <class Take>
  void offer(const Allowed& allowed, size_t count, Take take) {
    const Where where = allowed.narrowing().where;
    Found* const found = where.empty() ? nullptr : &recall(where);
    for (size_t place = 0; count > 0; ++place) {
      const Ids ranked = found ? extend(*found, where, place + 1) : catalogue_.by_popularity();
      if (place >= ranked.size()) return;
      if (allowed(ranked[place]) && take(ranked[place])) --count;
    }
  }

 private:
  struct Found {
    std::vector<uint32_t> courses;
    size_t walked = 0, most_walked = 0;  // places in Catalogue::by_popularity()
    size_t guide = kNone;  // the place in its `where` of the narrowest range, by which the walk skips
    bool whole = false;
  };

  Found& recall(Where where);
  // Its courses, `count` or more of them if so many match.
  Ids extend(Found& found, Where where, size_t count);

  const Catalogue& catalogue_;
  std::unordered_map<std::string, Found> found_;
  size_t bytes_ = 0;
};

// Scores a course by its popularity. It also serves empty histories, for every method.
std::unique_ptr<Ranker> make_popular_ranker(const Catalogue& catalogue);

}  // namespace kgtrail
