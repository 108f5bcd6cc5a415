// Lists as text, written on every core.
#pragma once

#include "cpu/serving/recommender.h"
#include "cpu/serving/sentences.h"

namespace kgtrail {

struct ListWriter {
  const Sentences& sentences;
  bool personal;  // whether the ranker's scores depend on the history
  Span<const Query> queries;
  const Recommendations& lists;

  // Each list as JSON.stringify would give it.
  std::vector<std::string> json() const;
  // A line of JSON for each learner and their list.
  std::vector<uint8_t> lines() const;
  // The text of each reason alone, for src/model/lists.ts to put in objects.
  std::vector<std::string> texts() const;

 private:
  template <class Write>
  std::vector<std::string> write_each(Write write) const;
  template <class Visit>
  void for_each_reason(size_t q, size_t result, Visit visit) const;
  void write_list(size_t q, std::string& out) const;
  void write_path(Path path, std::string& out) const;
};

}  // namespace kgtrail
