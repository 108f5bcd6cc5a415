// The graph that StAR's agent walks: courses, attributes and learners, with each edge in both directions.
#pragma once

#include "cpu/methods/star/agent.h"
#include "cpu/methods/transe/index.h"
#include "cpu/serving/catalogue.h"

namespace kgtrail {

// Learner u is node catalogue.nodes() + u; `enrolled` leads from a learner and `enrolled + 1` back. A node
// offers at most `hub_limit` facts and as many enrolments: those that lead to the best connected nodes.
OwnedGraph build_walk_graph(const Catalogue& catalogue, uint32_t enrolled, size_t hub_limit);

// A node's edges in the whole graph, whatever the limit.
inline size_t walk_degree(const Catalogue& catalogue, uint32_t node) {
  if (node >= catalogue.nodes()) return catalogue.histories.length(node - catalogue.nodes());
  return catalogue.facts.degree(node) + (catalogue.is_course(node) ? catalogue.learners_of.length(node) : 0);
}

// A catalogue as the agent's environment.
struct CourseEnvironment {
  CourseEnvironment(const Catalogue& catalogue, const CourseEmbeddings& embeddings, size_t hub_limit,
                    const Pruning& pruning);
  CourseEnvironment(const CourseEnvironment&) = delete;
  CourseEnvironment& operator=(const CourseEnvironment&) = delete;

  uint32_t node_of(uint32_t learner) const { return static_cast<uint32_t>(catalogue.nodes()) + learner; }

  Catalogue catalogue;
  CourseScorer scorer;
  OwnedGraph graph;
  Environment environment;  // views `graph`
};

}  // namespace kgtrail
