// What every model knows of its data, whatever its method.
#pragma once

#include "core/span.h"
#include "cpu/graph/graph.h"
#include "cpu/serving/history.h"
#include "cpu/serving/words.h"

namespace kgtrail {

// Nodes are numbered courses first, then attribute values. Learners have numbers of their own.
struct Catalogue {
  Histories histories;  // learner -> the courses that are evidence, oldest first if `ordered`
  Lists failed;         // learner -> the courses that went badly; no lists at all if none did
  Lists views;          // learner -> video nodes
  Lists learners_of;    // course -> learners, ascending
  // Every fact both ways, each node's edges by ascending tail. Relation 2r is the data's relation r, and
  // 2r + 1 is its reverse.
  Graph facts;
  Ids popular;  // every course, the most taken first
  Span<const uint8_t> retired;
  // Courses of one name and the same attributes are runs of one course. Both are empty if there are no such.
  Ids first_run;  // course -> the first of its runs
  Lists runs;     // that first run -> all of them

  Words words;

  // Enrolments weighed by recency, and the courses in that order. Both are empty if all time counts alike.
  Floats recent_weights;
  Ids recent_order;

  bool ordered = false;
  uint32_t prerequisite = kNone;  // the relation in `facts` from a course to one that it requires
  uint32_t min_learners = 3;      // a step that rests on fewer could identify them

  size_t courses() const { return learners_of.size(); }
  size_t learners() const { return histories.size(); }
  size_t nodes() const { return facts.nodes(); }
  size_t nodes_and_keywords() const { return nodes() + words.keywords.size(); }
  // In a path, words and then the terms of interests follow the nodes of facts.
  uint32_t word_node(uint32_t word) const { return static_cast<uint32_t>(nodes() + word); }
  uint32_t interest_node(uint32_t term) const { return word_node(words.count + term); }
  bool is_course(uint32_t node) const { return node < courses(); }
  uint32_t enrolments(uint32_t course) const { return static_cast<uint32_t>(learners_of.length(course)); }
  // What is offered where nothing better is known.
  float popularity(uint32_t course) const {
    return recent_weights.empty() ? enrolments(course) : recent_weights[course];
  }
  Ids by_popularity() const { return recent_order.empty() ? popular : recent_order; }
  Ids failed_by(uint32_t learner) const {
    return learner == kNone || failed.offsets.empty() ? Ids{} : failed[learner];
  }
  bool has_runs() const { return !first_run.empty(); }
  uint32_t run_of(uint32_t course) const { return has_runs() ? first_run[course] : course; }
};

}  // namespace kgtrail
