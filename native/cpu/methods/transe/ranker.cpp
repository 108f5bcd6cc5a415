#include "cpu/methods/transe/ranker.h"

#include <algorithm>

#include "cpu/kernels/best_n.h"
#include "cpu/methods/transe/influence.h"
#include "cpu/serving/path_finder.h"

namespace kgtrail {
namespace {

constexpr size_t kTriedPerResult = 4;

class TransESession final : public RankerSession {
 public:
  TransESession(const Catalogue& catalogue, const CourseScorer& scorer)
      : catalogue_(catalogue), scorer_(scorer), influences_(scorer.embeddings()) {}

  void prepare(Span<const Learner> batch) override {
    batch_ = batch;
    influences_.forget();
    vectors_.resize(batch.size() * scorer_.embeddings().dim());
    for (size_t i = 0; i < batch.size(); ++i) scorer_.learner_vector(batch[i], vector(i));
  }

  void candidates(size_t i, std::vector<uint32_t>& courses) override {
    courses_.clear();
    batch_[i].allowed.list(courses_);
    values_.resize(courses_.size());
    score(i, courses_, values_);
    const size_t enough = courses.size() + batch_[i].wanted;
    best_.reset(kTriedPerResult * batch_[i].wanted);
    best_.offer(values_, 0);
    for (const uint64_t key : best_.finish()) {
      if (courses.size() == enough) break;
      if (has_path(batch_[i].history, courses_[key_id(key)])) courses.push_back(courses_[key_id(key)]);
    }
  }

  void score(size_t i, Ids courses, Span<float> scores) override {
    scorer_.score(vector(i), courses, scores);
  }

  void explain(size_t i, uint32_t course, size_t most, Paths& paths) override {
    find_paths(catalogue_, influences_.sources(vector(i), batch_[i].history, course), course, most, paths);
  }

 private:
  float* vector(size_t i) { return &vectors_[i * scorer_.embeddings().dim()]; }

  // Facts are tried first, as they cost less than counting learners.
  bool has_path(Ids history, uint32_t course) const {
    Paths paths;
    const auto has_fact = [&](uint32_t source) { return add_fact_path(catalogue_, source, course, paths); };
    return std::any_of(history.begin(), history.end(), has_fact) ||
           find_direct_paths(catalogue_, history, course, 1, paths) > 0;
  }

  const Catalogue& catalogue_;
  const CourseScorer& scorer_;
  Influences influences_;
  Span<const Learner> batch_;
  std::vector<float> vectors_, values_;
  std::vector<uint32_t> courses_;
  BestN best_;
};

class TransERanker final : public Ranker {
 public:
  TransERanker(const Catalogue& catalogue, const CourseEmbeddings& embeddings)
      : catalogue_(catalogue), scorer_(catalogue, embeddings) {}

  std::unique_ptr<RankerSession> open_session() const override {
    return std::make_unique<TransESession>(catalogue_, scorer_);
  }

 private:
  const Catalogue& catalogue_;
  CourseScorer scorer_;
};

}  // namespace

std::unique_ptr<Ranker> make_transe_ranker(const Catalogue& catalogue, const CourseEmbeddings& embeddings) {
  return std::make_unique<TransERanker>(catalogue, embeddings);
}

}  // namespace kgtrail
