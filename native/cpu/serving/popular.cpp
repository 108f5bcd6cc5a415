#include "cpu/serving/popular.h"

#include <algorithm>
#include <unordered_set>

namespace kgtrail {
namespace {

class PopularSession final : public RankerSession {
 public:
  explicit PopularSession(const Catalogue& catalogue) : catalogue_(catalogue) {}

  void prepare(Span<const Learner> batch) override { batch_ = batch; }

  void candidates(size_t i, std::vector<uint32_t>& courses) override {
    fill_with_popular(catalogue_, batch_[i].allowed, batch_[i].wanted, courses);
  }

  void score(size_t, Ids courses, Span<float> scores) override {
    for (size_t j = 0; j < courses.size(); ++j) scores[j] = catalogue_.enrolments(courses[j]);
  }

  // The history plays no part in the score, so no path from it is the reason.
  void explain(size_t, uint32_t, size_t, Paths&) override {}

 private:
  const Catalogue& catalogue_;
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

void fill_with_popular(const Catalogue& catalogue, const Allowed& allowed, size_t wanted,
                       std::vector<uint32_t>& courses) {
  const size_t given = courses.size();
  const auto first_run = [&](uint32_t course) {
    return catalogue.has_runs() ? catalogue.first_run[course] : course;
  };
  const auto take_from = [&](Ids ranked) {
    courses.resize(given);
    std::unordered_set<uint32_t> present;
    for (const uint32_t course : courses) present.insert(first_run(course));
    for (size_t i = 0; i < ranked.size() && courses.size() < wanted; ++i) {
      if (allowed(ranked[i]) && present.insert(first_run(ranked[i])).second) courses.push_back(ranked[i]);
    }
  };

  // Walk down the catalogue for only as long as that is cheaper than listing what the filter allows.
  const size_t walked = std::min(allowed.list_cost(), catalogue.courses());
  take_from(catalogue.popular.first(walked));
  if (courses.size() >= wanted || walked == catalogue.courses()) return;

  std::vector<uint32_t> listed;
  allowed.list(listed);
  std::stable_sort(listed.begin(), listed.end(),
                   [&](uint32_t a, uint32_t b) { return catalogue.enrolments(a) > catalogue.enrolments(b); });
  take_from(listed);
}

std::unique_ptr<Ranker> make_popular_ranker(const Catalogue& catalogue) {
  return std::make_unique<PopularRanker>(catalogue);
}

}  // namespace kgtrail
