#include "cpu/methods/baselines/rp3beta.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "core/parallel.h"
#include "cpu/serving/co_enrolment.h"

namespace kgtrail {
namespace {

struct Edge {
  uint32_t target;
  float weight;
};

std::vector<Edge> heaviest(std::vector<Edge>& edges, size_t most) {
  const auto cut = edges.begin() + static_cast<std::ptrdiff_t>(std::min(most, edges.size()));
  std::nth_element(edges.begin(), cut, edges.end(), [](Edge a, Edge b) {
    return std::tie(b.weight, a.target) < std::tie(a.weight, b.target);
  });
  std::sort(edges.begin(), cut, [](Edge a, Edge b) { return a.target < b.target; });
  return {edges.begin(), cut};
}

}  // namespace

WalkWeights rp3beta_weights(const Catalogue& catalogue, size_t first, size_t count, float beta, size_t most) {
  std::vector<float> damping(catalogue.courses());
  for (size_t course = 0; course < damping.size(); ++course) {
    damping[course] = std::pow(static_cast<float>(std::max(catalogue.enrolments(course), 1U)), -beta);
  }

  std::vector<std::vector<Edge>> rows(count);
  std::vector<std::optional<CoEnrolments>> counters(thread_limit());
  parallel_for(count, 16, [&](Chunk chunk) {
    std::optional<CoEnrolments>& slot = counters[chunk.slot];
    CoEnrolments& counter = slot ? *slot : slot.emplace(catalogue);
    std::vector<Edge> edges;
    for (size_t i = chunk.begin; i < chunk.end; ++i) {
      const uint32_t course = first + i;
      const auto learners = static_cast<float>(catalogue.enrolments(course));
      counter.count(course);
      edges.clear();
      for (const uint32_t other : counter.others()) {
        const float walk = counter.with(other).walk;
        if (other != course && walk > 0) edges.push_back({other, walk / learners * damping[other]});
      }
      rows[i] = heaviest(edges, most);
    }
  });

  WalkWeights walks;
  for (const std::vector<Edge>& row : rows) {
    for (const Edge edge : row) {
      walks.targets.values.push_back(edge.target);
      walks.weights.push_back(edge.weight);
    }
    walks.targets.end_list();
  }
  return walks;
}

}  // namespace kgtrail
