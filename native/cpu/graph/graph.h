// A directed graph with typed edges, in compressed sparse rows.
#pragma once

#include <vector>

#include "core/span.h"

namespace kgtrail {

// Node n's edges are numbered begin(n) up to end(n).
struct Graph {
  Ids offsets;
  Ids tails;
  Ids relations;
  Floats weights;  // empty if every edge weighs 1
  size_t relation_count = 0;

  constexpr size_t nodes() const { return offsets.size() - 1; }
  constexpr uint32_t begin(uint32_t node) const { return offsets[node]; }
  constexpr uint32_t end(uint32_t node) const { return offsets[node + 1]; }
  constexpr uint32_t degree(uint32_t node) const { return end(node) - begin(node); }
  constexpr Ids neighbours(uint32_t node) const { return tails.subspan(begin(node), degree(node)); }
  constexpr float weight(uint32_t edge) const { return weights.empty() ? 1.0f : weights[edge]; }
};

struct OwnedGraph {
  std::vector<uint32_t> offsets, tails, relations;
  std::vector<float> weights;
};

struct Edges {
  Ids heads, relations, tails;
  Floats weights;  // may be empty
};

// Where each key's items start once they are grouped by key. Keys are below `bound`.
std::vector<uint32_t> group_offsets(Ids keys, size_t bound);

// Each node's edges come out heaviest first, then by tail, then by relation.
OwnedGraph build_graph(size_t nodes, const Edges& edges);

bool is_heaviest_first(const Graph& graph);

// For each value below `bound`, the lists that hold it, in ascending order.
OwnedLists transpose(const Lists& lists, size_t bound);

}  // namespace kgtrail
