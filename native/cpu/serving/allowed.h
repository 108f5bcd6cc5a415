// Which courses one query may return.
#pragma once

#include <algorithm>
#include <bitset>
#include <optional>
#include <vector>

#include "cpu/serving/allowed_math.h"
#include "cpu/serving/catalogue.h"

namespace kgtrail {

// A course must have `relation` to at least one of `values`.
struct Clause {
  uint32_t relation = kNone;
  std::vector<uint32_t> values;
};

struct Filter {
  std::optional<Ids> only;
  Ids exclude;
  std::vector<Clause> where;
  bool eligible_only = false;
};

// Its size follows the query, not the catalogue.
class Allowed {
 public:
  void reset(const Catalogue& catalogue, Ids history, Ids failed, const Filter& filter);

  bool operator()(uint32_t course) const {
    if (catalogue_->retired[course]) return false;
    if (maybe_barred_[course % kHashBits] && holds(barred_, course)) return false;
    return !narrowed_ || passes_filter(course);
  }

  // Whether anything is barred besides retired courses and barred().
  bool narrowed() const { return narrowed_; }
  // What else is, as views that last until the next reset().
  Narrowing<Clause> narrowing() const {
    return {has_only_, only_, eligible_only_ ? catalogue_->prerequisite : kNone, taken_, where_};
  }
  // Every run of what the learner took or failed, and `exclude`, ascending.
  Ids barred() const { return barred_; }

  // Whether the query names the only courses that it wants.
  bool named() const { return has_only_; }
  // How many courses list() would look at.
  size_t list_cost() const;
  // Every allowed course, ascending.
  void list(std::vector<uint32_t>& courses) const;

 private:
  static constexpr size_t kHashBits = 1024;

  bool passes_filter(uint32_t course) const;
  size_t reach(const Clause& clause) const;

  const Catalogue* catalogue_ = nullptr;
  std::bitset<kHashBits> maybe_barred_;
  std::vector<uint32_t> barred_, taken_, only_;
  std::vector<Clause> where_;  // the narrowest first
  bool has_only_ = false, eligible_only_ = false, narrowed_ = false;
};

}  // namespace kgtrail
