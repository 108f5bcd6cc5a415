// Chooses and fills the template for a reason.
#pragma once

#include "cpu/serving/catalogue.h"
#include "cpu/serving/vocabulary.h"

namespace kgtrail {

// In the order of FIELDS in src/model/templates.ts.
enum class Field : uint32_t {
  kFrom,
  kOf,
  kTo,
  kVia,
  kType,
  kRelation,
  kCount,
  kLearners,
  kTimes,
  kBridge,
  kThen,
  kRoute,
  kEnd
};

struct Template {
  Texts literals;  // around the fields
  Ids fields;
  bool quotes;  // whether a name may be put in English quotation marks
};

// src/model/templates.ts has their wording.
struct Templates {
  Template taken_with, taken_next, also_took, came_from, likelier, learner, shared_prerequisite, shared_fact;
  Template builds_on, required_by, fact, bridged, chain, anonymous, popular, taken, filler, unlinked;
  Template builds_on_in_turn, taken_before, leads_to;
  Template shared_word, interest, interest_value, popular_lately;
  std::vector<Template> shared;  // for each type of node
};

struct Sentences {
  const Catalogue& catalogue;
  Vocabulary vocabulary;
  Templates templates;

  void write(Path path, std::string& out) const;
  // For a course that no path leads to. `personal` says that the history put it in its list.
  void write_pathless(uint32_t course, bool personal, std::string& out) const;

 private:
  Path last_link(Path path) const;
  const Template& choose_counted(Path path) const;
  const Template& choose(Path path) const;
  void fill(const Template& pattern, Path path, std::string& out) const;
  void write_field(Field field, Path path, std::string& out) const;
  void write_between(Path path, bool english, std::string& out) const;
};

}  // namespace kgtrail
