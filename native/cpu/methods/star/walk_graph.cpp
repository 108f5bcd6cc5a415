#include "cpu/methods/star/walk_graph.h"

#include <algorithm>

#include "core/error.h"
#include "core/parallel.h"
#include "cpu/methods/star/pruning.h"

namespace kgtrail {
namespace {

// One node's edges, before the limit.
class EdgeLister {
 public:
  EdgeLister(const Catalogue& catalogue, uint32_t enrolled, size_t hub_limit)
      : catalogue_(catalogue), enrolled_(enrolled), hub_limit_(hub_limit) {}

  const Actions& list(uint32_t node) {
    edges_.resize(0);
    const auto first_learner = static_cast<uint32_t>(catalogue_.nodes());
    if (node >= first_learner) {
      add(catalogue_.histories[node - first_learner], 0, [&](size_t) { return enrolled_; });
      return edges_;
    }
    const Graph& facts = catalogue_.facts;
    add(facts.neighbours(node), 0, [&](size_t i) { return facts.relations[facts.begin(node) + i]; });
    if (catalogue_.is_course(node)) {
      add(catalogue_.learners_of[node], first_learner, [&](size_t) { return enrolled_ + 1; });
    }
    return edges_;
  }

 private:
  template <class RelationOf>
  void add(Ids tails, uint32_t shift, RelationOf relation_of) {
    const size_t first = edges_.size();
    edges_.resize(first + tails.size());
    for (size_t i = 0; i < tails.size(); ++i) {
      edges_.nodes[first + i] = tails[i] + shift;
      edges_.relations[first + i] = relation_of(i);
    }
    if (tails.size() <= hub_limit_) return;
    for (size_t i = first; i < edges_.size(); ++i) {
      edges_.scores[i] = static_cast<float>(walk_degree(catalogue_, edges_.nodes[i]));
    }
    keep_best(edges_, first, hub_limit_);
  }

  const Catalogue& catalogue_;
  uint32_t enrolled_;
  size_t hub_limit_;
  Actions edges_;
};

}  // namespace

OwnedGraph build_walk_graph(const Catalogue& catalogue, uint32_t enrolled, size_t hub_limit) {
  const size_t nodes = catalogue.nodes() + catalogue.learners();
  OwnedGraph graph;
  graph.offsets.resize(nodes + 1);
  size_t edges = 0;
  for (uint32_t node = 0; node < nodes; ++node) {
    const size_t facts = node < catalogue.nodes() ? catalogue.facts.degree(node) : 0;
    edges += std::min(facts, hub_limit) + std::min(walk_degree(catalogue, node) - facts, hub_limit);
    require(edges < kNone, "StAR's graph can hold about two billion enrolments and facts.");
    graph.offsets[node + 1] = static_cast<uint32_t>(edges);
  }
  graph.tails.resize(edges);
  graph.relations.resize(edges);
  parallel_for(nodes, 4096, [&](Chunk chunk) {
    EdgeLister lister(catalogue, enrolled, hub_limit);
    for (size_t node = chunk.begin; node < chunk.end; ++node) {
      const Actions& listed = lister.list(static_cast<uint32_t>(node));
      std::copy_n(listed.nodes.data(), listed.size(), graph.tails.data() + graph.offsets[node]);
      std::copy_n(listed.relations.data(), listed.size(), graph.relations.data() + graph.offsets[node]);
    }
  });
  return graph;
}

CourseEnvironment::CourseEnvironment(const Catalogue& catalogue, const CourseEmbeddings& embeddings,
                                     size_t hub_limit, const Pruning& pruning)
    : catalogue(catalogue),
      scorer(catalogue, embeddings),
      graph(build_walk_graph(catalogue, embeddings.enrolled(), hub_limit)),
      environment{{graph.offsets, graph.tails, graph.relations, {}, embeddings.relations.rows},
                  embeddings.nodes,
                  embeddings.relations,
                  pruning} {}

}  // namespace kgtrail
