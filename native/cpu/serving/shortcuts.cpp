#include "cpu/serving/shortcuts.h"

#include <algorithm>

#include "core/prefetch.h"

namespace kgtrail {
namespace {

// The beam: a history shares this many edges for each course wanted, but each of its courses has a few.
constexpr size_t kEdgesPerWanted = 12;
constexpr size_t kLeastWidth = 24;

// Where order is known a course pulls with kOldPull, and the latest ones with up to 1 more.
constexpr float kOldPull = 0.15f;
constexpr float kPullDecay = 0.6f;

}  // namespace

ShortcutSearch::ShortcutSearch(const Shortcuts& shortcuts, bool ordered)
    : shortcuts_(shortcuts), ordered_(ordered), reached_(shortcuts.targets.size()) {}

void ShortcutSearch::spread(History history, size_t width) {
  const Lists& targets = shortcuts_.targets;
  size_t edges = 0;
  for (const uint32_t course : history) {
    edges += targets.length(course);
    prefetch(targets[course]);
    prefetch(shortcuts_.strengths.subspan(targets.offsets[course], std::min(width, targets.length(course))));
  }
  std::fill_n(totals_.begin(), std::min(totals_.size(), reached_.size() + 1), 0.0f);
  reached_.clear();
  reached_.reserve(edges);
  if (totals_.size() <= edges) totals_.resize(edges + 1);

  float recency = ordered_ ? 1 : 0;
  for (size_t i = history.size(); i-- > 0; recency *= history.step(i, kPullDecay)) {
    const size_t first = targets.offsets[history[i]];
    const size_t end = first + std::min<size_t>(targets.length(history[i]), width * (1 + 2 * recency));
    for (size_t edge = first; edge < end; ++edge) {
      totals_[reached_.insert(targets.values[edge])] += (kOldPull + recency) * shortcuts_.strengths[edge];
    }
  }
}

void ShortcutSearch::find(History history, const Allowed& allowed, size_t most,
                          std::vector<uint32_t>& courses) {
  const size_t edges = allowed.narrowed() ? kNone : kEdgesPerWanted * (most + allowed.barred().size());
  spread(history, std::max(kLeastWidth, edges / std::max<size_t>(history.size(), 1)));

  const Ids reached = reached_.keys();
  const Span<float> totals = Span<float>(totals_).subspan(1, reached.size());
  for (size_t i = 0; i < reached.size(); ++i) {
    if (!allowed(reached[i])) totals[i] = -INFINITY;
  }
  best_.reset(most);
  best_.offer(totals, 0);
  for (const uint64_t key : best_.finish()) courses.push_back(reached[key_id(key)]);
}

}  // namespace kgtrail
