// The words of the courses' names and descriptions. src/data/words makes these arrays.
#pragma once

#include "core/span.h"

namespace kgtrail {

// Each course's most telling words, which are numbered among themselves.
struct Keywords {
  Lists of;        // course -> keywords, ascending
  Floats weights;  // parallel to of.values; the dot product of two courses' is their cosine
  Ids words;       // keyword -> word
  Ids holders;     // keyword -> how many courses have it
  Floats appeal;   // keyword -> how well it reads in a reason; 0 if it may not be one

  size_t size() const { return words.size(); }
};

// A topic is an attribute value or a word, by its node.
struct TopicIndex {
  Lists topics;               // term -> topics
  Span<const uint8_t> exact;  // term -> how many of its first topics it spells; it is a part of the others
  Lists courses;              // topic -> courses, those to offer first at the front
};

struct Words {
  static constexpr uint8_t kInName = 128;

  size_t count = 0;
  Lists bags;                  // course -> words, ascending
  Span<const uint8_t> counts;  // parallel to bags.values: how often in the description, plus kInName
  Keywords keywords;
  TopicIndex index;
};

}  // namespace kgtrail
