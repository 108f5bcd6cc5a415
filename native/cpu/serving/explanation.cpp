#include "cpu/serving/explanation.h"

#include <algorithm>
#include <numeric>

#include "cpu/serving/appraisal.h"
#include "cpu/serving/reason_rules.h"

namespace kgtrail {
namespace {

// Leaving out one course costs a pass over the others, so only the latest are left out in turn.
constexpr size_t kMostWeighed = 256;
constexpr size_t kStandIns = 16;

// Whether the last step would rest on too few learners, if the reader were one of them.
bool rests_on_reader(const Catalogue& catalogue, Path path) {
  const Step& last = path.back();
  if (path[path.size() - 2].node == kLearner)
    return count_taken_with(catalogue, path[path.size() - 3].node, last.node) <= catalogue.min_learners;
  return is_counted(last.relation) && last.count <= catalogue.min_learners;
}

class Explainer {
 public:
  Explainer(const Catalogue& catalogue, Recommender& recommender, const Query& query, uint32_t course)
      : catalogue_(catalogue),
        recommender_(recommender),
        query_(query),
        course_(course),
        whole_(recommender.history_of(query)),
        history_(whole_.view()[0]) {}

  Explanation explain(size_t depth) const {
    Allowed allowed;
    allowed.reset(catalogue_, history_, catalogue_.failed_by(query_.learner), query_.filter);
    Explanation out;
    out.block = allowed.blocked_by(course_);
    if (out.block == Block::kNothing) out.rank = find_rank(depth);
    out.result = out.rank > 0 ? page(out.rank - 1, 1, query_.reasons) : appraise(allowed.took(course_));
    all_prerequisites(catalogue_.facts, catalogue_.courses(), catalogue_.prerequisite, course_,
                      [&](uint32_t needed) {
                        if (!allowed.took(needed)) out.missing.push_back(needed);
                        return true;
                      });
    if (history_.size() == 1) {
      weigh_only_course(out);
    } else if (!history_.empty()) {
      weigh_courses(out);
    }
    return out;
  }

 private:
  Recommendations ask(const Query& query) const { return recommender_.recommend({&query, 1}); }
  Query alone(size_t reasons = 0) const { return appraising(query_, {&course_, 1}, reasons); }

  Recommendations page(size_t offset, size_t k, size_t reasons) const {
    Query query = query_;
    query.offset = offset;
    query.k = k;
    query.reasons = reasons;
    return ask(query);
  }

  // A short list is the start of a longer one, and most courses that are asked about are near the top.
  size_t find_rank(size_t depth) const {
    for (const size_t k : {std::min<size_t>(depth, 100), depth}) {
      const std::vector<uint32_t> listed = page(0, k, 0).courses;
      const auto found = std::ranges::find(listed, course_);
      if (found != listed.end()) return found - listed.begin() + 1;
      if (listed.size() < k) break;
    }
    return 0;
  }

  // A course that was taken gets the reasons that the rest of the history gives it.
  Recommendations appraise(bool taken) const {
    if (!taken) return ask(alone(query_.reasons));
    OwnedHistories rest = whole_;
    for (size_t place = history_.size(); place-- > 0;) {
      if (catalogue_.run_of(history_[place]) != catalogue_.run_of(course_)) continue;
      OwnedHistories fewer;
      fewer.add(rest.view()[0], place);
      rest = std::move(fewer);
    }
    const Paths paths = ask(with_history(alone(query_.reasons), rest.view()[0])).paths;
    Recommendations out;
    for (size_t i = 0; i < paths.size(); ++i) {
      if (!rests_on_reader(catalogue_, paths[i])) add_path(paths[i], out.paths);
    }
    add_result(ask(alone()), 0, out);
    out.offsets.push_back(1);
    return out;
  }

  // Each is scored as for someone new, since a stored learner vector knows the whole history.
  std::vector<float> scores_for(const OwnedHistories& histories) const {
    std::vector<Query> queries;
    for (size_t i = 0; i < histories.view().size(); ++i)
      queries.push_back(with_history(alone(), histories.view()[i]));
    return recommender_.recommend(queries).scores;
  }

  void weigh_courses(Explanation& out) const {
    const Paths& paths = out.result.paths;
    const auto is_cited = [&](uint32_t source) {
      for (size_t i = 0; i < paths.size(); ++i) {
        if (paths[i].front().node == source) return true;
      }
      return false;
    };
    OwnedHistories variants = whole_;
    for (size_t place = history_.size(); place-- > 0;) {
      if (place + kMostWeighed < history_.size() && !is_cited(history_[place])) continue;
      out.sources.push_back(history_[place]);
      variants.add(history_, place);
    }
    const std::vector<float> scores = scores_for(variants);
    for (const float without : Floats(scores).subspan(1))
      out.effects.push_back(static_cast<double>(scores[0]) - without);
  }

  // An empty history is scored by popularity, in other units. So the course is compared with typical ones in
  // its place: those of evenly spaced enrolments.
  void weigh_only_course(Explanation& out) const {
    const Ids enrolled = catalogue_.histories.values;
    OwnedHistories variants = whole_;
    for (size_t i = 0; i < kStandIns && !enrolled.empty(); ++i) {
      const Ids stand_in = enrolled.subspan((2 * i + 1) * enrolled.size() / (2 * kStandIns), 1);
      if (stand_in[0] != course_ && stand_in[0] != history_[0]) variants.add(stand_in);
    }
    const std::vector<float> scores = scores_for(variants);
    const double others = std::accumulate(scores.begin() + 1, scores.end(), 0.0);
    out.sources.push_back(history_[0]);
    out.effects.push_back(scores.size() > 1 ? scores[0] - others / static_cast<double>(scores.size() - 1)
                                            : 0);
  }

  const Catalogue& catalogue_;
  Recommender& recommender_;
  const Query& query_;
  const uint32_t course_;
  const OwnedHistories whole_;
  const History history_;
};

}  // namespace

Explanation explain(const Catalogue& catalogue, Recommender& recommender, const Query& query, uint32_t course,
                    size_t depth) {
  return Explainer(catalogue, recommender, query, course).explain(depth);
}

}  // namespace kgtrail
