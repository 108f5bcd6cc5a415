// Which courses one query may return.
#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "cpu/serving/where.h"

namespace kgtrail {

struct Filter {
  std::optional<Ids> only;
  Ids exclude;
  std::vector<Clause> where;
  bool eligible_only = false;
  bool sampled = false;  // `only` is a sample to evaluate on, and brings back no surpassed course
  bool forced = false;   // all of `only` is listed, whatever blocks it
};

// Why a course is not offered. Where several hold, the first is given.
enum class Block {
  kNothing,
  kTaken,  // or failed, or another run of either
  kRetired,
  kFilter,         // `only`, `exclude` or `where`
  kPrerequisites,  // under `eligible_only`
  kSurpassed,      // a prerequisite, at any depth, of a course that was taken
};

// Its size follows the query, not the catalogue.
class Allowed {
 public:
  void reset(const Catalogue& catalogue, Ids history, Ids failed, const Filter& filter);
  // Also asks for these clauses.
  void narrow(Where where);

  bool operator()(uint32_t course) const {
    if (catalogue_->retired[course]) return false;
    if (maybe_barred_[course % kHashBits] && holds(barred_, course)) return false;
    return !narrowed_ || passes_filter(course);
  }
  // kNothing for exactly the allowed courses.
  Block blocked_by(uint32_t course) const;

  // Both hold for every run of a course, and neither for one that was only failed.
  bool took(uint32_t course) const { return holds(taken_, course); }
  bool has_surpassed(uint32_t course) const { return holds(surpassed_, course); }

  // Whether anything is barred besides retired courses and barred().
  bool narrowed() const { return narrowed_; }
  // What else is, as views that last until the next change.
  Narrowing narrowing() const {
    return {has_only_, only_, eligible_only_ ? catalogue_->prerequisite : kNone, taken_, where_};
  }
  // Every run of what the learner took, failed or has surpassed, and `exclude`, ascending.
  Ids barred() const { return barred_; }

  // Whether to score all that it allows, which is exact, in place of a search.
  bool is_narrow() const;
  // Every allowed course, ascending.
  void list(std::vector<uint32_t>& courses) const;

 private:
  static constexpr size_t kHashBits = 1024;

  void find_surpassed(Ids named);
  bool passes_filter(uint32_t course) const;

  const Catalogue* catalogue_ = nullptr;
  std::bitset<kHashBits> maybe_barred_;
  std::vector<uint32_t> barred_, taken_, failed_, surpassed_, only_;
  Ids exclude_;
  std::vector<Clause> where_;
  bool has_only_ = false, eligible_only_ = false, narrowed_ = false, forced_ = false;
};

}  // namespace kgtrail
