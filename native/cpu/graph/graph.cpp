#include "cpu/graph/graph.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/parallel.h"

namespace kgtrail {
namespace {

struct Edge {
  float weight;
  uint32_t tail, relation;

  bool operator<(const Edge& other) const {
    return std::tie(other.weight, tail, relation) < std::tie(weight, other.tail, other.relation);
  }
};

}  // namespace

std::vector<uint32_t> group_offsets(Ids keys, size_t bound) {
  std::vector<uint32_t> offsets(bound + 1);
  for (const uint32_t key : keys) ++offsets[key + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

OwnedGraph build_graph(size_t nodes, const Edges& edges) {
  const size_t count = edges.heads.size();
  const bool weighted = !edges.weights.empty();
  OwnedGraph graph{group_offsets(edges.heads, nodes), std::vector<uint32_t>(count),
                   std::vector<uint32_t>(count), std::vector<float>(edges.weights.size())};

  std::vector<Edge> grouped(count);
  std::vector<uint32_t> next = graph.offsets;
  for (size_t e = 0; e < count; ++e) {
    grouped[next[edges.heads[e]]++] = {weighted ? edges.weights[e] : 1.0f, edges.tails[e],
                                       edges.relations[e]};
  }
  parallel_for(nodes, 1024, [&](Chunk chunk) {
    for (size_t node = chunk.begin; node < chunk.end; ++node) {
      std::sort(grouped.begin() + graph.offsets[node], grouped.begin() + graph.offsets[node + 1]);
    }
    for (size_t e = graph.offsets[chunk.begin]; e < graph.offsets[chunk.end]; ++e) {
      graph.tails[e] = grouped[e].tail;
      graph.relations[e] = grouped[e].relation;
      if (weighted) graph.weights[e] = grouped[e].weight;
    }
  });
  return graph;
}

// A weight may rise only where a node's edges begin. Counting all the rises first vectorises.
bool is_heaviest_first(const Graph& graph) {
  const Floats weights = graph.weights;
  if (weights.empty()) return true;
  uint32_t rises = 0;
  for (size_t edge = 1; edge < weights.size(); ++edge) rises += weights[edge] > weights[edge - 1];
  for (uint32_t node = 0; node < graph.nodes(); ++node) {
    const uint32_t first = graph.begin(node);
    if (first > 0 && graph.degree(node) > 0) rises -= weights[first] > weights[first - 1];
  }
  return rises == 0;
}

OwnedLists transpose(const Lists& lists, size_t bound) {
  OwnedLists holders{group_offsets(lists.values, bound), std::vector<uint32_t>(lists.values.size())};
  std::vector<uint32_t> next = holders.offsets;
  for (uint32_t list = 0; list < lists.size(); ++list) {
    for (const uint32_t value : lists[list]) holders.values[next[value]++] = list;
  }
  return holders;
}

}  // namespace kgtrail
