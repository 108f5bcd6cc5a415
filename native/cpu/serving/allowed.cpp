#include "cpu/serving/allowed.h"

#include <numeric>

namespace kgtrail {
namespace {

void sort_distinct(std::vector<uint32_t>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

void assign_sorted(std::vector<uint32_t>& to, Ids from) {
  to.assign(from.begin(), from.end());
  sort_distinct(to);
}

void append_runs(const Catalogue& catalogue, Ids courses, std::vector<uint32_t>& to) {
  to.insert(to.end(), courses.begin(), courses.end());
  if (!catalogue.has_runs()) return;
  std::vector<uint32_t> firsts;
  for (const uint32_t course : courses) firsts.push_back(catalogue.first_run[course]);
  sort_distinct(firsts);
  for (const uint32_t first : firsts)
    to.insert(to.end(), catalogue.runs[first].begin(), catalogue.runs[first].end());
}

}  // namespace

void Allowed::reset(const Catalogue& catalogue, Ids history, Ids failed, const Filter& filter) {
  catalogue_ = &catalogue;
  taken_.clear();
  append_runs(catalogue, history, taken_);
  sort_distinct(taken_);
  barred_ = taken_;
  append_runs(catalogue, failed, barred_);
  barred_.insert(barred_.end(), filter.exclude.begin(), filter.exclude.end());
  sort_distinct(barred_);
  maybe_barred_.reset();
  for (const uint32_t course : barred_) maybe_barred_.set(course % kHashBits);

  has_only_ = filter.only.has_value();
  assign_sorted(only_, filter.only.value_or(Ids{}));
  eligible_only_ = filter.eligible_only && catalogue.prerequisite != kNone;
  where_ = filter.where;
  for (Clause& clause : where_) sort_distinct(clause.values);
  std::sort(where_.begin(), where_.end(),
            [&](const Clause& a, const Clause& b) { return reach(a) < reach(b); });
  narrowed_ = has_only_ || eligible_only_ || !where_.empty();
}

bool Allowed::passes_filter(uint32_t course) const {
  return narrowing().passes(catalogue_->facts, catalogue_->courses(), course);
}

size_t Allowed::reach(const Clause& clause) const {
  size_t edges = 0;
  for (const uint32_t value : clause.values) edges += catalogue_->facts.degree(value);
  return edges;
}

size_t Allowed::list_cost() const {
  if (has_only_) return only_.size();
  return where_.empty() ? catalogue_->courses() : reach(where_.front());
}

void Allowed::list(std::vector<uint32_t>& courses) const {
  if (has_only_) {
    courses = only_;
  } else if (where_.empty()) {
    courses.resize(catalogue_->courses());
    std::iota(courses.begin(), courses.end(), 0);
  } else {
    courses.clear();
    for (const uint32_t value : where_.front().values) {
      const Ids holders = catalogue_->facts.neighbours(value);
      courses.insert(courses.end(), holders.begin(), holders.end());
    }
    sort_distinct(courses);
  }
  std::erase_if(courses, [&](uint32_t node) { return !catalogue_->is_course(node) || !(*this)(node); });
}

}  // namespace kgtrail
