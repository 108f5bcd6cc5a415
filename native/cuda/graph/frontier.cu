#include "cuda/graph/frontier.cuh"

#include <map>
#include <utility>
#include <vector>

#include "cuda/graph/graph.cuh"

namespace kgtrail::gpu {
namespace {

void upload_walkers(Arena& arena, Span<const Walker> walkers, size_t dim, Starts& starts) {
  std::vector<float> vectors;
  std::vector<uint32_t> relations, wanted;
  OwnedLists neighbours;
  for (const Walker& walker : walkers) {
    vectors.insert(vectors.end(), walker.vector, walker.vector + dim);
    neighbours.values.insert(neighbours.values.end(), walker.neighbours.begin(), walker.neighbours.end());
    neighbours.end_list();
    relations.push_back(walker.relation);
    wanted.push_back(walker.wanted);
  }
  starts.vectors = arena.upload(ConstMatrix{vectors.data(), walkers.size(), dim});
  starts.neighbours = arena.upload(neighbours.view());
  starts.relations = arena.upload(relations);
  starts.wanted = arena.upload(wanted);
}

// All the lists go up in one copy, and are then taken from it in the order in which they were added.
Span<const GpuFilter> upload_filters(Arena& arena, Span<const Allowed* const> queries) {
  std::vector<uint32_t> values;
  const auto add = [&](Ids list) { values.insert(values.end(), list.begin(), list.end()); };
  for (const Allowed* allowed : queries) {
    for (const Clause& clause : allowed->narrowing().where) add(clause.values);
  }
  for (const Allowed* allowed : queries) {
    for (const Ids list : {allowed->barred(), allowed->narrowing().only, allowed->narrowing().taken})
      add(list);
  }

  Ids lists = arena.upload(values);
  const auto take = [](auto& from, size_t count) {
    return std::exchange(from, from.subspan(count)).first(count);
  };
  std::vector<Clause> clauses;
  std::map<const NumericColumn*, Span<const double>> columns;
  for (const Allowed* allowed : queries) {
    for (Clause clause : allowed->narrowing().where) {
      clause.values = take(lists, clause.values.size());
      if (clause.column) {
        if (!columns.contains(clause.column)) columns[clause.column] = arena.upload(clause.numbers);
        clause.numbers = columns[clause.column];
        clause.ranges = arena.upload(clause.ranges);
      }
      clauses.push_back(clause);
    }
  }
  Where where = arena.upload(clauses);
  std::vector<GpuFilter> filters;
  for (const Allowed* allowed : queries) {
    const Narrowing host = allowed->narrowing();
    const Ids barred = take(lists, allowed->barred().size());
    const Ids only = take(lists, host.only.size());
    const Ids taken = take(lists, host.taken.size());
    filters.push_back(
        {barred, {host.has_only, only, host.prerequisite, taken, take(where, host.where.size())}});
  }
  return arena.upload(filters);
}

}  // namespace

Starts upload_starts(Arena& arena, const Search& search, size_t first, size_t count, size_t dim) {
  Starts starts;
  starts.ends = arena.upload(search.ends);
  if (!search.walkers.empty()) upload_walkers(arena, search.walkers.subspan(first, count), dim, starts);
  if (!search.allowed.empty()) {
    starts.filters = upload_filters(arena, search.allowed.subspan(first, count));
    starts.facts = search.facts->graph;
  }
  return starts;
}

}  // namespace kgtrail::gpu
