#include "cpu/methods/transe/reasons.h"

#include "cpu/serving/path_finder.h"

namespace kgtrail {

void InfluenceReasons::add(const float* vector, Ids history, uint32_t course, size_t most, Paths& paths) {
  influences_.resize(history.size());
  scorer_.influence(vector, history, course, influences_);
  best_.reset(history.size());
  best_.offer(influences_, 0);
  sources_.clear();
  for (const uint64_t key : best_.finish()) sources_.push_back(history[key_id(key)]);
  find_paths(catalogue_, sources_, course, most, paths);
}

}  // namespace kgtrail
