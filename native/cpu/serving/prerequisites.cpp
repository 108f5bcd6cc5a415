#include "cpu/serving/prerequisites.h"

#include <unordered_map>

namespace kgtrail {
namespace {

// A topological sort, depth first. It is never deeper than `most`.
struct RouteFinder {
  const Catalogue& catalogue;
  const Allowed& learner;
  size_t most;
  Route route{};
  std::vector<uint32_t> chain{};
  std::unordered_map<uint32_t, bool> is_done{};  // by first run

  bool stop(Obstacle obstacle) {
    route = {obstacle, chain, {}};
    return false;
  }

  uint32_t live_run(uint32_t course) const {
    if (!catalogue.retired[course] || !catalogue.has_runs()) return course;
    for (const uint32_t run : catalogue.runs[catalogue.run_of(course)]) {
      if (!catalogue.retired[run]) course = run;
    }
    return course;
  }

  bool visit(uint32_t course) {
    const uint32_t run = catalogue.run_of(course);
    const auto [entry, is_new] = is_done.try_emplace(run, false);
    if (entry->second) return true;
    chain.push_back(course);
    if (!is_new) return stop(Obstacle::kCycle);
    if (learner.took(course)) return stop(Obstacle::kTaken);
    if (catalogue.retired[course]) return stop(Obstacle::kRetired);
    if (is_done.size() > most + 1) return stop(Obstacle::kTooMany);
    const auto meet = [&](uint32_t needed) {
      return learner.took(needed) || learner.has_surpassed(needed) || visit(live_run(needed));
    };
    if (!all_prerequisites(catalogue.facts, catalogue.courses(), catalogue.prerequisite, course, meet))
      return false;
    is_done[run] = true;
    chain.pop_back();
    if (!chain.empty()) {
      route.courses.push_back(course);
      route.needed_by.push_back(chain.back());
    }
    return true;
  }
};

}  // namespace

Route find_route(const Catalogue& catalogue, const Allowed& learner, uint32_t goal, size_t most) {
  RouteFinder finder{catalogue, learner, most};
  finder.visit(goal);
  return std::move(finder.route);
}

}  // namespace kgtrail
