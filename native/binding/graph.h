#pragma once

#include "binding/result.h"
#include "cpu/graph/graph.h"

namespace kgtrail {

inline constexpr size_t kMaxRelations = 1 << 16;

// From an object of offsets, tails, relations and perhaps weights.
Graph read_graph(const Arguments& arrays, size_t nodes = kAnyLength);

// In the forms that read_graph() and Arguments::lists() take.
Result result_of(OwnedGraph graph, bool weighted);
Result result_of(OwnedLists lists);

}  // namespace kgtrail
