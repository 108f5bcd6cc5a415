#include "cpu/serving/recommender.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <unordered_map>

#include "core/parallel.h"
#include "core/pieces.h"
#include "cpu/kernels/top_n_math.h"
#include "cpu/serving/diversity.h"
#include "cpu/serving/popular.h"

namespace kgtrail {
namespace {

// A filter that leaves no more than this has every course scored, which is exact and no slower than a search.
constexpr size_t kNarrowFilter = 1024;
// Diversity chooses among this many times k.
constexpr size_t kDiversityPool = 5;

// JSON has no infinity or NaN.
float clamp_finite(float score) {
  constexpr float kMax = std::numeric_limits<float>::max();
  return score > -kMax ? std::min(score, kMax) : -kMax;
}

template <class T>
void append_values(std::vector<T>& values, const std::vector<T>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

void append_offsets(std::vector<uint32_t>& offsets, const std::vector<uint32_t>& more) {
  const uint32_t base = offsets.back();
  for (size_t i = 1; i < more.size(); ++i) offsets.push_back(base + more[i]);
}

size_t pool_size(const Query& query) { return query.diversity > 0 ? kDiversityPool * query.k : query.k; }

}  // namespace

void Recommendations::append(const Recommendations& more) {
  append_offsets(offsets, more.offsets);
  append_values(courses, more.courses);
  append_values(scores, more.scores);
  append_values(reached, more.reached);
  append_offsets(reason_offsets, more.reason_offsets);
  append_offsets(paths.offsets, more.paths.offsets);
  append_values(paths.steps, more.paths.steps);
}

class Recommender::Workspace {
 public:
  Workspace(const Catalogue& catalogue, const Ranker& ranker, const Ranker& popular)
      : catalogue_(catalogue), session_(ranker.open_session()), popular_(popular.open_session()) {}

  void recommend(Span<const Query> queries, Recommendations& out) {
    if (learners_.size() < queries.size()) {
      learners_.resize(queries.size());
      histories_.resize(queries.size());
    }
    size_t count = 0;
    for (const Query& query : queries) {
      if (history_of(query).empty()) continue;
      describe(query, learners_[count], histories_[count]);
      ++count;
    }
    if (count > 0) session_->prepare({learners_.data(), count});

    size_t i = 0;
    for (const Query& query : queries) {
      if (history_of(query).empty()) {
        answer_by_popularity(query, out);
      } else {
        answer(query, learners_[i], *session_, i, out);
        ++i;
      }
    }
  }

 private:
  History history_of(const Query& query) const {
    return query.learner == kNone ? query.history : catalogue_.histories[query.learner];
  }

  void describe(const Query& query, Learner& learner, std::vector<uint32_t>& storage) const {
    learner.number = query.learner;
    learner.history = history_of(query);
    learner.views = query.learner == kNone ? Ids{} : catalogue_.views[query.learner];
    if (query.learner == kNone && !catalogue_.ordered) {
      storage.assign(query.history.begin(), query.history.end());
      std::sort(storage.begin(), storage.end());
      learner.history = Ids(storage);
    }
    const Allowed& allowed = learner.allowed;
    learner.allowed.reset(catalogue_, learner.history, catalogue_.failed_by(query.learner), query.filter);
    const bool narrow = allowed.named() || (allowed.narrowed() && allowed.list_cost() <= kNarrowFilter);
    learner.wanted = narrow ? 0 : pool_size(query);
  }

  void answer_by_popularity(const Query& query, Recommendations& out) {
    Learner newcomer;
    std::vector<uint32_t> no_history;
    describe(query, newcomer, no_history);
    popular_->prepare({&newcomer, 1});
    const size_t first = out.reached.size();
    answer(query, newcomer, *popular_, 0, out);
    std::fill(out.reached.begin() + first, out.reached.end(), 0);
  }

  void answer(const Query& query, const Learner& learner, RankerSession& session, size_t i,
              Recommendations& out) {
    courses_.clear();
    if (learner.wanted == 0) {
      learner.allowed.list(courses_);
    } else {
      session.candidates(i, courses_);
    }
    scores_.resize(courses_.size());
    session.score(i, courses_, scores_);
    if (catalogue_.has_runs()) keep_best_runs();

    const size_t reached = courses_.size();
    if (reached < query.k && learner.wanted > 0) {
      fill_with_popular(catalogue_, learner.allowed, query.k, courses_);
      scores_.resize(courses_.size());
      session.score(i, Ids(courses_).subspan(reached), Span<float>(scores_).subspan(reached));
    }

    best_.clear();
    keep_best(0, reached, pool_size(query));
    if (best_.size() > query.k) diversify(query);
    keep_best(reached, courses_.size(), query.k);

    for (size_t rank = 0; rank < best_.size(); ++rank) {
      out.courses.push_back(key_id(best_[rank]));
      out.scores.push_back(key_score(best_[rank]));
      out.reached.push_back(rank < reached);
      if (query.reasons > 0) session.explain(i, key_id(best_[rank]), query.reasons, out.paths);
      out.reason_offsets.push_back(out.paths.size());
    }
    out.offsets.push_back(out.courses.size());
  }

  // Of the runs of one course, leaves in courses_ and scores_ only the one that ranks first.
  void keep_best_runs() {
    std::unordered_map<uint32_t, size_t> places;
    size_t kept = 0;
    for (size_t j = 0; j < courses_.size(); ++j) {
      const uint32_t first = catalogue_.first_run[courses_[j]];
      const size_t place =
          catalogue_.runs.length(first) > 1 ? places.try_emplace(first, kept).first->second : kept;
      if (place == kept) {
        ++kept;
      } else if (rank_key(scores_[place], courses_[place]) > rank_key(scores_[j], courses_[j])) {
        continue;
      }
      courses_[place] = courses_[j];
      scores_[place] = scores_[j];
    }
    courses_.resize(kept);
    scores_.resize(kept);
  }

  // Appends to best_, in order, the `count` best of a range of courses_.
  void keep_best(size_t begin, size_t end, size_t count) {
    const size_t first = best_.size();
    for (size_t j = begin; j < end; ++j) best_.push_back(rank_key(clamp_finite(scores_[j]), courses_[j]));
    const auto cut = best_.begin() + first + std::min(count, end - begin);
    std::partial_sort(best_.begin() + first, cut, best_.end(), std::greater());
    best_.erase(cut, best_.end());
  }

  void diversify(const Query& query) {
    std::vector<uint32_t> ranked;
    ranked.reserve(best_.size());
    for (const uint64_t key : best_) ranked.push_back(key_id(key));
    size_t kept = 0;
    for (const size_t place : pick_diverse(catalogue_, ranked, query.k, query.diversity))
      best_[kept++] = best_[place];
    best_.erase(best_.begin() + kept, best_.end());
  }

  const Catalogue& catalogue_;
  const std::unique_ptr<RankerSession> session_, popular_;
  std::vector<Learner> learners_;
  std::vector<std::vector<uint32_t>> histories_;
  std::vector<uint32_t> courses_;
  std::vector<float> scores_;
  std::vector<uint64_t> best_;  // each a rank_key
};

Recommender::Recommender(const Catalogue& catalogue, const Ranker& ranker)
    : catalogue_(catalogue), ranker_(ranker), popular_(make_popular_ranker(catalogue)) {}

Recommender::~Recommender() = default;

Recommendations Recommender::recommend(Span<const Query> queries) {
  const size_t grain = std::clamp<size_t>(pieces(queries.size(), thread_limit()), 1, ranker_.batch_size());
  std::vector<Recommendations> parts(std::max<size_t>(pieces(queries.size(), grain), 1));
  parallel_for(queries.size(), grain, [&](Chunk chunk) {
    std::unique_ptr<Workspace> workspace = borrow();
    workspace->recommend(queries.subspan(chunk.begin, chunk.end - chunk.begin), parts[chunk.begin / grain]);
    give_back(std::move(workspace));
  });
  for (size_t i = 1; i < parts.size(); ++i) parts.front().append(parts[i]);
  return std::move(parts.front());
}

std::unique_ptr<Recommender::Workspace> Recommender::borrow() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    return std::make_unique<Workspace>(catalogue_, ranker_, *popular_);
  }
  std::unique_ptr<Workspace> workspace = std::move(idle_.back());
  idle_.pop_back();
  return workspace;
}

void Recommender::give_back(std::unique_ptr<Workspace> workspace) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(workspace));
}

}  // namespace kgtrail
