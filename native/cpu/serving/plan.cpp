#include "cpu/serving/plan.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/error.h"
#include "cpu/serving/appraisal.h"
#include "cpu/serving/lead_ins.h"
#include "cpu/serving/path_finder.h"

namespace kgtrail {
namespace {

constexpr size_t kCandidates = 128;
// Counting the learners behind a candidate is the expensive part, so only this many may turn out to have no
// link.
constexpr size_t kMostRejected = 12;
// The terms of a candidate's merit, tuned on the validation part of bench/plan.ts.
constexpr double kScoreWeight = 1.5, kCountWeight = 0.75, kShareWeight = 0.5;

double standard_deviation(Floats values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const float value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / count);
}

struct Candidate {
  LeadIn lead_in;
  double merit;
  Paths link{};  // from the goal: one path, or none
};

class Planner {
 public:
  Planner(const Catalogue& catalogue, Recommender& recommender, const Query& query, uint32_t goal)
      : catalogue_(catalogue),
        recommender_(recommender),
        query_(query),
        goal_(goal),
        taken_(recommender.history_of(query)),
        known_(taken_.ties.size()) {}

  Plan plan(const PlanRequest& request) {
    allowed_.reset(catalogue_, history(known_), catalogue_.failed_by(query_.learner), {});
    Plan out{find_route(catalogue_, allowed_, goal_, request.most_prerequisites), {}};
    const Route& route = out.route;
    if (route.obstacle != Obstacle::kNothing) return out;

    for (size_t i = 0; i < route.courses.size(); ++i)
      take(route.courses[i], requirement(route.needed_by[i], route.courses[i]));
    // Someone who has gone past the goal needs no way there.
    if (request.steps > 0 && !allowed_.has_surpassed(goal_)) take_in_order(choose_steps(request.steps));
    take(goal_, {});
    out.list = write();
    return out;
  }

 private:
  // The first `count` courses of the history and then the plan.
  History history(size_t count) const {
    return {Ids(taken_.courses.values).first(count), Span<const uint8_t>(taken_.ties).first(count)};
  }
  Ids planned() const { return Ids(taken_.courses.values).subspan(known_); }
  // The query, once the first `count` courses of the plan are taken.
  Query after(size_t count) const {
    return count == 0 ? query_ : with_history(query_, history(known_ + count));
  }
  Recommendations ask(const Query& query) const { return recommender_.recommend({&query, 1}); }

  void take(uint32_t course, Paths link) {
    taken_.courses.values.push_back(course);
    taken_.ties.push_back(0);
    links_.push_back(std::move(link));
  }

  // A live run that stands in for a retired prerequisite has no such fact, so its path is the retired run's.
  Paths requirement(uint32_t later, uint32_t course) const {
    uint32_t named = course;
    all_prerequisites(catalogue_.facts, catalogue_.courses(), catalogue_.prerequisite, later,
                      [&](uint32_t needed) {
                        if (catalogue_.run_of(needed) == catalogue_.run_of(course)) named = needed;
                        return needed != course;
                      });
    Paths link;
    link.add({{later}, {named, catalogue_.prerequisite}});
    return link;
  }

  bool is_ready(uint32_t course, Span<const Candidate> earlier) const {
    return all_prerequisites(
        catalogue_.facts, catalogue_.courses(), catalogue_.prerequisite, course, [&](uint32_t needed) {
          return allowed_.took(needed) || allowed_.has_surpassed(needed) ||
                 std::ranges::any_of(earlier, [&](const Candidate& step) {
                   return catalogue_.run_of(step.lead_in.course) == catalogue_.run_of(needed);
                 });
        });
  }

  // A good step suits the history, is common among the goal's learners, and sends many of its own on to the
  // goal.
  std::vector<Candidate> rank(const LeadIns& lead_ins) const {
    std::vector<uint32_t> courses;
    for (const LeadIn& lead_in : lead_ins.all()) {
      const bool is_goal = catalogue_.run_of(lead_in.course) == catalogue_.run_of(goal_);
      if (courses.size() < kCandidates && !is_goal && allowed_(lead_in.course))
        courses.push_back(lead_in.course);
    }
    std::vector<Candidate> candidates;
    if (courses.empty()) return candidates;
    const Recommendations scored = ask(appraising(after(planned().size()), courses));
    // Methods score in different units. A count of enrolments, as for an empty history, adds nothing to the
    // other terms.
    const bool is_personal =
        (recommender_.is_personal() && !taken_.ties.empty()) || !query_.interests.empty();
    const double spread = is_personal ? standard_deviation(scored.scores) : 0;
    for (size_t i = 0; i < scored.courses.size(); ++i) {
      const LeadIn& lead_in = *std::ranges::find(lead_ins.all(), scored.courses[i], &LeadIn::course);
      const double boost = std::isnan(scored.boosts[i]) ? 0 : scored.boosts[i];
      const double fit = spread > 0 ? (scored.scores[i] + boost) / spread : boost;
      const double share =
          lead_ins.estimate(lead_in) / std::max(1.0, 1.0 * catalogue_.enrolments(lead_in.course));
      candidates.push_back({lead_in, kScoreWeight * fit + kCountWeight * std::log(lead_in.weight) +
                                         kShareWeight * std::log(share)});
    }
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::merit);
    return candidates;
  }

  std::vector<Candidate> choose_steps(size_t most) {
    allowed_.reset(catalogue_, history(taken_.ties.size()), catalogue_.failed_by(query_.learner),
                   query_.filter);
    const LeadIns lead_ins(catalogue_, history(known_), goal_);
    std::vector<Candidate> candidates = rank(lead_ins), steps;
    for (size_t tried = 0; steps.size() < most && tried < most + kMostRejected; ++tried) {
      const auto best = std::ranges::find_if(
          candidates, [&](const Candidate& c) { return is_ready(c.lead_in.course, steps); });
      if (best == candidates.end()) break;
      if (lead_ins.link(best->lead_in, best->link)) steps.push_back(*best);
      candidates.erase(best);
    }
    return steps;
  }

  // Those that people took longest before the goal go first, as far as prerequisites allow.
  void take_in_order(std::vector<Candidate> steps) {
    std::ranges::stable_sort(steps, std::greater(), [](const Candidate& step) {
      return static_cast<double>(step.lead_in.between) / step.lead_in.sampled;
    });
    for (auto next = steps.begin(); next != steps.end(); ++next) {
      const auto ready = std::find_if(next, steps.end(), [&](const Candidate& step) {
        return is_ready(step.lead_in.course, {steps.begin(), next});
      });
      if (ready != steps.end()) std::rotate(next, ready, ready + 1);
      take(next->lead_in.course, next->link);
    }
  }

  // Scores are those of today's history. Reasons say how a course leads on, and then how it follows.
  Recommendations write() const {
    const Ids courses = planned();
    const Recommendations scored = ask(appraising(query_, courses));
    require(scored.courses.size() == courses.size(), "Expected runs that agree with each other.");
    Recommendations out;
    for (size_t i = 0; i < courses.size(); ++i) {
      if (query_.reasons > 0) add_reasons(i, out.paths);
      add_result(scored, std::ranges::find(scored.courses, courses[i]) - scored.courses.begin(), out);
    }
    out.offsets.push_back(courses.size());
    return out;
  }

  void add_reasons(size_t place, Paths& paths) const {
    const size_t first = paths.size(), end = first + query_.reasons;
    if (links_[place].size() > 0) add_path(links_[place][0], paths);
    if (paths.size() == end) return;
    Paths own = ask(appraising(after(place), planned().subspan(place, 1), query_.reasons)).paths;
    if (own.size() == 0) {  // as for a method that ignores the history
      const std::vector<uint32_t> earlier(planned().rend() - place, planned().rend());
      find_direct_paths(catalogue_, earlier, planned()[place], query_.reasons, own);
    }
    const auto is_course = [&](const Step& step) { return catalogue_.is_course(step.node); };
    for (size_t i = 0; i < own.size() && paths.size() < end; ++i) {
      // A path through a third course serves only for want of any other.
      if (paths.size() > first && std::ranges::count_if(own[i], is_course) > 2) continue;
      add_path(own[i], paths);
      drop_if_padding(catalogue_, paths, first);
    }
  }

  const Catalogue& catalogue_;
  Recommender& recommender_;
  const Query& query_;
  const uint32_t goal_;
  OwnedHistories taken_;      // the history, and then the plan so far
  const size_t known_;        // the length of the history
  std::vector<Paths> links_;  // for each planned course, how it leads on
  Allowed allowed_;
};

}  // namespace

Plan plan(const Catalogue& catalogue, Recommender& recommender, const Query& query,
          const PlanRequest& request) {
  return Planner(catalogue, recommender, query, request.goal).plan(request);
}

}  // namespace kgtrail
