#include "cuda/graph/graph.cuh"

#include <algorithm>

namespace kgtrail::gpu {

GraphCopy upload_graph(const Graph& graph) {
  const auto gpu = claim_gpu();
  auto copy = std::make_shared<ResidentGraph>();
  Arena& arena = copy->arena;
  copy->graph = {arena.upload(graph.offsets), arena.upload(graph.tails), arena.upload(graph.relations),
                 arena.upload(graph.weights), graph.relation_count};
  for (uint32_t node = 0; node < graph.nodes(); ++node) {
    copy->max_degree = std::max<size_t>(copy->max_degree, graph.degree(node));
  }
  finish_work();  // other threads' streams will read it
  return copy;
}

}  // namespace kgtrail::gpu
