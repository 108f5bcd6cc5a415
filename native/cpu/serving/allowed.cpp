#include "cpu/serving/allowed.h"

#include <algorithm>
#include <iterator>
#include <unordered_set>

namespace kgtrail {
namespace {

// A value that so few courses have is no slower to score whole than to search for. A range may leave any
// number, and is held to about what a search would score.
constexpr size_t kNarrowValues = 1024, kNarrowRange = 128;

// Adds every run of its courses, and sorts them.
void add_runs(const Catalogue& catalogue, std::vector<uint32_t>& courses) {
  if (catalogue.has_runs()) {
    std::vector<uint32_t> firsts;
    firsts.reserve(courses.size());
    for (const uint32_t course : courses) firsts.push_back(catalogue.first_run[course]);
    sort_distinct(firsts);
    for (const uint32_t first : firsts)
      courses.insert(courses.end(), catalogue.runs[first].begin(), catalogue.runs[first].end());
  }
  sort_distinct(courses);
}

}  // namespace

void Allowed::reset(const Catalogue& catalogue, Ids history, Ids failed, const Filter& filter) {
  catalogue_ = &catalogue;
  has_only_ = filter.only.has_value();
  forced_ = has_only_ && filter.forced;
  if (forced_) history = failed = {};
  const Ids only = filter.only.value_or(Ids{});
  only_.assign(only.begin(), only.end());
  sort_distinct(only_);
  exclude_ = filter.exclude;
  eligible_only_ = filter.eligible_only && catalogue.prerequisite != kNone;
  where_ = filter.where;
  narrowed_ = has_only_ || eligible_only_ || !where_.empty();

  taken_.assign(history.begin(), history.end());
  add_runs(catalogue, taken_);
  failed_.assign(failed.begin(), failed.end());
  add_runs(catalogue, failed_);
  find_surpassed(filter.sampled ? Ids{} : only_);

  barred_ = taken_;
  for (const Ids more : {Ids(failed_), Ids(surpassed_), exclude_})
    barred_.insert(barred_.end(), more.begin(), more.end());
  if (barred_.size() > taken_.size()) sort_distinct(barred_);
  maybe_barred_.reset();
  for (const uint32_t course : barred_) maybe_barred_.set(course % kHashBits);
}

void Allowed::find_surpassed(Ids named) {
  const Catalogue& catalogue = *catalogue_;
  surpassed_.clear();
  if (catalogue.prerequisite == kNone) return;
  std::unordered_set<uint32_t> seen;
  const auto follow = [&](uint32_t course) {
    all_prerequisites(catalogue.facts, catalogue.courses(), catalogue.prerequisite, course,
                      [&](uint32_t needed) {
                        if (!holds(taken_, needed) && seen.insert(needed).second)
                          surpassed_.push_back(needed);
                        return true;
                      });
  };
  for (const uint32_t course : taken_) follow(course);
  for (size_t followed = 0; followed < surpassed_.size();) follow(surpassed_[followed++]);
  add_runs(catalogue, surpassed_);

  // Someone who failed a course and went on to one that needs it may want it again.
  std::vector<uint32_t> again;
  std::ranges::set_intersection(surpassed_, failed_, std::back_inserter(again));
  std::erase_if(failed_, [&](uint32_t course) { return holds(again, course); });
  std::erase_if(surpassed_, [&](uint32_t course) { return holds(again, course) || holds(named, course); });
}

void Allowed::narrow(Where where) {
  where_.insert(where_.end(), where.begin(), where.end());
  narrowed_ |= !where.empty();
}

bool Allowed::passes_filter(uint32_t course) const {
  return narrowing().passes(catalogue_->facts, catalogue_->courses(), course);
}

Block Allowed::blocked_by(uint32_t course) const {
  const Graph& facts = catalogue_->facts;
  if (holds(taken_, course) || holds(failed_, course)) return Block::kTaken;
  if (catalogue_->retired[course]) return Block::kRetired;
  if (std::ranges::count(exclude_, course) > 0 || !narrowing().selects(facts, course)) return Block::kFilter;
  if (!narrowing().is_eligible(facts, catalogue_->courses(), course)) return Block::kPrerequisites;
  return holds(surpassed_, course) ? Block::kSurpassed : Block::kNothing;
}

bool Allowed::is_narrow() const {
  if (has_only_ || !narrowed_) return has_only_;
  return catalogue_->courses() <= kNarrowValues || std::ranges::any_of(where_, [&](const Clause& clause) {
           return reach(*catalogue_, clause) <= (clause.column ? kNarrowRange : kNarrowValues);
         });
}

void Allowed::list(std::vector<uint32_t>& courses) const {
  if (has_only_) {
    courses = only_;
  } else {
    list_matches(*catalogue_, where_, courses);
  }
  if (!forced_) std::erase_if(courses, [&](uint32_t course) { return !(*this)(course); });
}

}  // namespace kgtrail
