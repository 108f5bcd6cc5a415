// Chooses the paths that explain one of trail's results.
#pragma once

#include <vector>

#include "cpu/methods/trail/features.h"
#include "cpu/serving/paths.h"

namespace kgtrail {

// One thread's working memory.
class TrailReasons {
 public:
  explicit TrailReasons(const TrailSources& sources)
      : catalogue_(sources.catalogue), shortcuts_(sources.shortcuts) {}

  // `without` is the course's score without each course of the history. The first path starts at the one that
  // is missed most, if any telling path does; the others are of new kinds where there are such.
  void add(Ids history, uint32_t course, const TrailFeatures::Links& links, Floats without, size_t most,
           Paths& paths);

 private:
  enum Kind : size_t { kByNext, kByWith, kByFact, kKinds };

  struct Source {
    uint32_t course;
    float without;
    Step with, next;  // either may be no step that tells
    float likeness;
    bool cited = false;
    bool counted = false;  // a pair of courses gets one counted reason
  };

  struct Choice {
    Source* source;
    Kind kind;
  };

  void list_sources(Ids history, uint32_t course, const TrailFeatures::Links& links, Floats without);
  bool offers(const Source& source, Kind kind) const;
  Kind best_kind(const Source& source) const;
  bool cite(Source& source, Kind kind, uint32_t course, Paths& paths) const;
  Kind cite_first(uint32_t course, Paths& paths);
  void cite_bridge(uint32_t course, Paths& paths);
  Source* best_source(Kind kind);
  Source* most_missed_uncited();
  void choose_more(Kind first, size_t count);

  const Catalogue& catalogue_;
  const Shortcuts& shortcuts_;
  std::vector<Source> sources_;
  std::vector<Choice> more_;  // the reasons after the first, the strongest first
};

}  // namespace kgtrail
