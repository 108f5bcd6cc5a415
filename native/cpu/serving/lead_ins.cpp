#include "cpu/serving/lead_ins.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "cpu/serving/path_finder.h"

namespace kgtrail {
namespace {

// A sample ends at this many tallies, or this many enrolments looked through.
constexpr size_t kMostTallies = 6000, kMostScanned = 1 << 18;
// Finding a learner's history costs about as much as looking through this many enrolments.
constexpr size_t kScansPerLearner = 24;
// As for kTakenNext: fewer courses than this lie between a lead-in and the goal.
constexpr size_t kNear = 3;
// A learner weighs kPull times more for each of the history's latest courses that is among their own last
// few.
constexpr float kPull = 4;
constexpr size_t kLatest = 6, kLastFew = 12;
// Where neither course gives the other a tenth of its learners, they must go together this much more than by
// chance.
constexpr double kLeastLift = 3;

bool is_strong(const Catalogue& catalogue, uint32_t goal, const Step& step) {
  const Telling telling = judge_count(catalogue, goal, step);
  return telling == Telling::kLift ? lift(catalogue, goal, step) >= kLeastLift : telling != Telling::kNothing;
}

float likeness(Ids history, Ids way) {
  float weight = 1;
  for (const uint32_t course : history.last(std::min(history.size(), kLatest))) {
    if (std::ranges::find(way, course) != way.end()) weight *= kPull;
  }
  return weight;
}

// What was taken before the goal; nothing, if that was not taken.
History way_to(uint32_t goal, History history) {
  const size_t place = std::ranges::find(history, goal) - history.begin();
  return {history.first(place < history.size() ? history.set_begin(place) : 0), history.ties};
}

// Calls visit(course, courses between) for the end of a way to the goal.
template <class Visit>
void look_back(History way, Visit visit) {
  for (size_t i = way.size(), between = 0; i > 0 && between < kNear;) {
    visit(way[--i], between);
    if (!way.tied(i)) between = way.size() - i;
  }
}

// A step that visits every place below `count` once, and has spread evenly over them wherever it stops.
size_t golden_stride(size_t count) {
  auto stride = static_cast<size_t>(0.618034 * static_cast<double>(count)) + 1;
  while (std::gcd(stride, count) > 1) ++stride;
  return stride;
}

// 0, if it would take too long.
uint32_t count_before(const Catalogue& catalogue, uint32_t course, uint32_t goal) {
  const Ids learners =
      catalogue.learners_of[catalogue.enrolments(course) < catalogue.enrolments(goal) ? course : goal];
  size_t scanned = kScansPerLearner * learners.size();
  uint32_t count = 0;
  for (const uint32_t learner : learners) {
    scanned += catalogue.histories.length(learner);
    if (scanned > kMostScanned) return 0;
    look_back(way_to(goal, catalogue.histories[learner]),
              [&](uint32_t before, size_t) { count += before == course; });
  }
  return count;
}

}  // namespace

LeadIns::LeadIns(const Catalogue& catalogue, Ids history, uint32_t goal)
    : catalogue_(catalogue), goal_(goal) {
  const Ids learners = catalogue.learners_of[goal];
  std::unordered_map<uint32_t, LeadIn> tallies;
  tallies.reserve(std::min(kMostTallies, kNear * learners.size()));
  size_t tallied = 0, scanned = 0;
  float weight = 1;
  const auto tally = [&](uint32_t course, size_t between) {
    LeadIn& lead_in = tallies[course];
    lead_in = {course, lead_in.sampled + 1, lead_in.between + static_cast<uint32_t>(between),
               lead_in.weight + weight};
    ++tallied;
  };
  const size_t stride = golden_stride(learners.size());
  for (; sample_ < learners.size() && tallied < kMostTallies && scanned < kMostScanned; ++sample_) {
    const History theirs = catalogue.histories[learners[sample_ * stride % learners.size()]];
    scanned += kScansPerLearner + theirs.size();
    if (catalogue.ordered) {
      const History way = way_to(goal, theirs);
      weight = likeness(history, way.last(std::min(way.size(), kLastFew)));
      look_back(way, tally);
    } else {
      weight = likeness(history, theirs);
      for (const uint32_t course : theirs) tally(course, 0);
    }
  }
  for (const auto& [course, lead_in] : tallies) {
    if (course != goal && lead_in.sampled >= catalogue.min_learners) found_.push_back(lead_in);
  }
  std::ranges::sort(found_, [](const LeadIn& a, const LeadIn& b) {
    return std::pair(b.weight, a.course) < std::pair(a.weight, b.course);
  });
}

uint32_t LeadIns::estimate(const LeadIn& lead_in) const {
  const size_t scaled = size_t{lead_in.sampled} * catalogue_.enrolments(goal_) / sample_;
  return std::min<size_t>(scaled, catalogue_.enrolments(lead_in.course));
}

bool LeadIns::link(const LeadIn& lead_in, Paths& paths) const {
  const uint32_t course = lead_in.course;
  const auto cite = [&](const Step& step) {
    if (!is_strong(catalogue_, goal_, step)) return false;
    paths.add({{goal_}, step});
    return true;
  };
  Step before{course, kTakenBefore, estimate(lead_in)};
  if (catalogue_.ordered && is_strong(catalogue_, goal_, before)) {
    if (sample_ < catalogue_.enrolments(goal_)) before.count = count_before(catalogue_, course, goal_);
    if (cite(before)) return true;
  }
  const bool is_countable =
      size_t{catalogue_.enrolments(goal_)} + catalogue_.enrolments(course) <= kMostScanned;
  if (is_countable && cite({course, kTakenWith, count_taken_with(catalogue_, goal_, course)})) return true;
  if (add_fact_path(catalogue_, goal_, course, paths)) {
    const Path path = paths[paths.size() - 1];
    if (path.size() == 2 || !is_common(catalogue_, path[1].node)) return true;
    paths.pop();
  }
  // For courses too large to count, the sample decides and no count is shown.
  return !is_countable && is_strong(catalogue_, goal_, {course, kTakenWith, estimate(lead_in)});
}

}  // namespace kgtrail
