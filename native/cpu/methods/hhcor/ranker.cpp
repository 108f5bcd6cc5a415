#include "cpu/methods/hhcor/ranker.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "cpu/kernels/rows.h"
#include "cpu/serving/linked_courses.h"
#include "cpu/serving/path_finder.h"

namespace kgtrail {
namespace {

class HhcorSession final : public RankerSession {
 public:
  HhcorSession(const Catalogue& catalogue, const HhcorModel& model,
               const std::optional<LinkedCourses>& linked)
      : catalogue_(catalogue), model_(model), linked_(linked), policy_(model.policy) {
    if (model.shortcuts) search_.emplace(*model.shortcuts, catalogue.ordered);
  }

  void prepare(Span<const Learner> batch) override {
    batch_ = batch;
    activities_.clear();
    for (const Learner& learner : batch) activities_.push_back({learner.history, learner.views});
    queries_ = scratch_matrix(query_storage_, batch.size(), model_.courses.cols);
    policy_.encode(activities_, queries_);
    windows_.clear();
    for (size_t i = 0; i < batch.size(); ++i) windows_.add(policy_.windows()[i]);
    ablated_learner_ = kNone;
  }

  void candidates(size_t i, std::vector<uint32_t>& courses) override {
    const Learner& learner = batch_[i];
    if (linked_) return linked_->find(windows_.view()[i], learner.allowed, courses);
    search_->find(windows_.view()[i], learner.allowed, std::max(model_.candidates, learner.wanted), courses);
  }

  void score(size_t i, Ids courses, Span<float> scores) override {
    dot_rows(model_.courses, courses, queries_.row(i), scores.data());
    for (size_t j = 0; j < courses.size(); ++j) scores[j] += model_.bias[courses[j]];
  }

  // The course that counted most is the one without which the score is lowest.
  void explain(size_t i, uint32_t course, size_t most, Paths& paths) override {
    const Ids window = windows_.view()[i];
    if (ablated_learner_ != i) ablate(i);
    ranked_.clear();
    for (size_t place = 0; place < window.size(); ++place) {
      float without = 0;
      dot_rows(model_.courses, {&course, 1}, ablated_.row(place), &without);
      ranked_.emplace_back(std::isnan(without) ? std::numeric_limits<float>::max() : without, window[place]);
    }
    std::sort(ranked_.begin(), ranked_.end());
    sources_.clear();
    for (const auto& [without, source] : ranked_) sources_.push_back(source);
    find_paths(catalogue_, sources_, course, most, paths);
  }

 private:
  // Encodes the learner again without each course of the window in turn.
  void ablate(size_t i) {
    const History window = windows_.view()[i];
    remainders_.clear();
    for (size_t place = 0; place < window.size(); ++place) remainders_.add(window, place);
    activities_.clear();
    for (size_t place = 0; place < window.size(); ++place)
      activities_.push_back({remainders_.view()[place], batch_[i].views});
    ablated_ = scratch_matrix(ablated_storage_, window.size(), model_.courses.cols);
    policy_.encode(activities_, ablated_);
    ablated_learner_ = i;
  }

  const Catalogue& catalogue_;
  const HhcorModel& model_;
  const std::optional<LinkedCourses>& linked_;
  HhcorPolicy policy_;
  std::optional<ShortcutSearch> search_;
  Span<const Learner> batch_;
  OwnedHistories windows_, remainders_;
  Matrix queries_, ablated_;
  size_t ablated_learner_ = kNone;
  std::vector<Activity> activities_;
  std::vector<float> query_storage_, ablated_storage_;
  std::vector<uint32_t> sources_;
  std::vector<std::pair<float, uint32_t>> ranked_;
};

class HhcorRanker final : public Ranker {
 public:
  HhcorRanker(const Catalogue& catalogue, HhcorModel model)
      : catalogue_(catalogue), model_(std::move(model)) {
    if (!model_.shortcuts) linked_.emplace(catalogue);
  }

  std::unique_ptr<RankerSession> open_session() const override {
    return std::make_unique<HhcorSession>(catalogue_, model_, linked_);
  }

 private:
  const Catalogue& catalogue_;
  HhcorModel model_;
  std::optional<LinkedCourses> linked_;
};

}  // namespace

std::unique_ptr<Ranker> make_hhcor_ranker(const Catalogue& catalogue, const HhcorModel& model) {
  return std::make_unique<HhcorRanker>(catalogue, model);
}

}  // namespace kgtrail
