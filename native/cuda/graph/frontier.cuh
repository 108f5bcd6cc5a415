// A batch of a search as the GPU holds it.
#pragma once

#include "core/ascending.h"
#include "cuda/runtime/backend.h"
#include "cuda/runtime/device.cuh"

namespace kgtrail::gpu {

// As BeamPaths. The arrays have room for `capacity` paths; only the GPU knows how many there are.
struct Frontier {
  size_t length, capacity;
  const uint32_t* count;
  uint32_t *starts, *nodes, *relations;
  float* scores;
  uint64_t* patterns;

  constexpr size_t hop() const { return length - 1; }
  __device__ Ids nodes_of(size_t path) const { return {nodes + path * length, length}; }
  __device__ Ids relations_of(size_t path) const { return {relations + path * length, length}; }
};

// As Allowed, less the retired courses.
struct GpuFilter {
  Ids barred;
  Narrowing narrowing;
};

// What Search says of each start. Every part may be empty, as there.
struct Starts {
  ConstMatrix vectors;
  Lists neighbours;
  Ids relations, wanted;
  Span<const uint8_t> ends;
  Span<const GpuFilter> filters;
  Graph facts;

  // The embedding of a node on a path: the start has its walker's.
  __device__ const float* vector_of(ConstMatrix table, uint32_t start, Ids nodes, size_t place) const {
    return vectors.rows > 0 && nodes[place] == nodes[0] ? vectors.row(start) : table.row(nodes[place]);
  }

  __device__ bool may_end(uint32_t start, uint32_t node) const {
    if (ends.empty()) return true;
    if (node >= ends.size() || ends[node] == 0) return false;
    if (filters.empty()) return true;
    return !holds(filters[start].barred, node) && filters[start].narrowing.passes(facts, ends.size(), node);
  }
};

// Of the starts from `first` on.
Starts upload_starts(Arena& arena, const Search& search, size_t first, size_t count, size_t dim);

}  // namespace kgtrail::gpu
