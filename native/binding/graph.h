#pragma once

#include "binding/arguments.h"
#include "cpu/graph/graph.h"

namespace kgtrail {

inline constexpr size_t kMaxRelations = 1 << 16;

// From an object of offsets, tails, relations and perhaps weights.
Graph read_graph(const Arguments& arrays, size_t nodes = kAnyLength);

}  // namespace kgtrail
