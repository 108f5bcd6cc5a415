#include "cpu/serving/linked_courses.h"

#include <algorithm>
#include <bit>

#include "core/error.h"
#include "core/parallel.h"

namespace kgtrail {
namespace {

void set_bit(uint64_t* row, uint32_t course) { row[course / 64] |= uint64_t{1} << course % 64; }

}  // namespace

LinkedCourses::LinkedCourses(const Catalogue& catalogue) : words_((catalogue.courses() + 63) / 64) {
  require(catalogue.courses() <= kMaxCourses, "Expected a catalogue small enough to score whole.");
  rows_.resize(catalogue.courses() * words_);
  const auto add_neighbours = [&](uint32_t node, uint64_t* row) {
    for (const uint32_t other : catalogue.facts.neighbours(node)) {
      if (catalogue.is_course(other)) set_bit(row, other);
    }
  };

  // A hub's courses are added a word at a time.
  std::vector<std::vector<uint64_t>> hubs(catalogue.nodes());
  for (uint32_t node = 0; node < hubs.size(); ++node) {
    if (catalogue.facts.degree(node) <= words_) continue;
    hubs[node].resize(words_);
    add_neighbours(node, hubs[node].data());
  }
  parallel_for(catalogue.courses(), 64, [&](Chunk chunk) {
    std::vector<uint32_t> together(catalogue.courses());
    for (size_t source = chunk.begin; source < chunk.end; ++source) {
      uint64_t* const row = &rows_[source * words_];
      add_neighbours(source, row);
      for (const uint32_t node : catalogue.facts.neighbours(source)) {
        if (hubs[node].empty()) add_neighbours(node, row);
        for (size_t word = 0; word < hubs[node].size(); ++word) row[word] |= hubs[node][word];
      }
      std::fill(together.begin(), together.end(), 0);
      for (const uint32_t learner : catalogue.learners_of[source]) {
        for (const uint32_t course : catalogue.histories[learner]) {
          if (++together[course] == catalogue.min_learners) set_bit(row, course);
        }
      }
    }
  });
}

void LinkedCourses::find(Ids sources, const Allowed& allowed, std::vector<uint32_t>& courses) const {
  for (size_t word = 0; word < words_; ++word) {
    uint64_t bits = 0;
    for (const uint32_t source : sources) bits |= rows_[source * words_ + word];
    for (; bits != 0; bits &= bits - 1) {
      const auto course = static_cast<uint32_t>(64 * word + std::countr_zero(bits));
      if (allowed(course)) courses.push_back(course);
    }
  }
}

}  // namespace kgtrail
