// Attention takes a thread for each member and head, which reads that head's columns by itself: loads
// coalesce only where heads are narrow. The sums over rows take a thread for each column, and always do.
// Attention is recomputed from its normalisers, never stored, and no sum uses an atomic, so results repeat
// exactly.
#include <numeric>
#include <vector>

#include "cpu/kernels/hyperedge_math.h"
#include "cuda/runtime/backend.h"
#include "cuda/runtime/device.cuh"

namespace kgtrail::gpu {
namespace {

constexpr unsigned kMembersAtOnce = 8;

// A hypergraph on the GPU. Members are numbered as in hyperedges.values; without attention there is one
// head.
struct Members {
  Hypergraph graph;
  Ids owners;  // each member's hyperedge
  size_t heads, width;

  constexpr size_t slots() const { return owners.size() * heads; }
};

// One member under one head: what a thread works on.
struct Slot {
  __device__ Slot(const Members& all, size_t slot)
      : all(all),
        member(slot / all.heads),
        head(slot % all.heads),
        begin(all.graph.hyperedges.offsets[all.owners[member]]),
        end(all.graph.hyperedges.offsets[all.owners[member] + 1]) {}

  __device__ size_t of(size_t other) const { return other * all.heads + head; }
  __device__ const float* part(ConstMatrix table, size_t other) const {
    return table.row(all.graph.hyperedges.values[other]) + head * all.width;
  }
  __device__ float dot(const float* a, const float* b) const {
    float sum = 0;
    for (size_t d = 0; d < all.width; ++d) sum += a[d] * b[d];
    return sum;
  }
  __device__ float logit(size_t i, size_t j) const {
    return dot(part(all.graph.queries, i), part(all.graph.keys, j)) * attention_scale(all.width);
  }
  __device__ float weight(size_t other) const {
    return member_weight(all.graph.weights.empty() ? nullptr : all.graph.weights.data(), other, end - begin);
  }

  const Members& all;
  const size_t member, head, begin, end;
};

// Of one slot's softmax.
struct Normaliser {
  float highest, scale;

  __device__ float alpha(float logit) const { return expf(logit - highest) * scale; }
};

Members upload(Arena& arena, const Hypergraph& host) {
  Hypergraph graph{arena.upload(host.vertices), {}, {}, host.heads, arena.upload(host.hyperedges),
                   arena.upload(host.weights)};
  if (host.heads > 0) {
    graph.queries = host.queries.data == host.vertices.data ? graph.vertices : arena.upload(host.queries);
    graph.keys = host.keys.data == host.queries.data ? graph.queries : arena.upload(host.keys);
  }
  const Span<uint32_t> owners = arena.array<uint32_t>(host.hyperedges.values.size());
  const Ids offsets = graph.hyperedges.offsets;
  for_each(host.hyperedges.size(), [=] __device__(size_t e) {
    for (size_t member = offsets[e]; member < offsets[e + 1]; ++member) owners[member] = e;
  });
  const size_t heads = host.heads > 0 ? host.heads : 1;
  return {graph, owners, heads, host.dim() / heads};
}

const Normaliser* find_normalisers(Arena& arena, const Members& all) {
  if (all.graph.heads == 0) return nullptr;
  Normaliser* const normalisers = arena.array<Normaliser>(all.slots()).data();
  for_each(all.slots(), [=] __device__(size_t n) {
    const Slot slot(all, n);
    float highest = -INFINITY, total = 0;
    for (size_t j = slot.begin; j < slot.end; ++j) {
      const float logit = slot.logit(slot.member, j), raised = fmaxf(highest, logit);
      total = total * expf(highest - raised) + expf(logit - raised);
      highest = raised;
    }
    normalisers[n] = {highest, 1 / total};
  });
  return normalisers;
}

// Each vertex's part in its hyperedge's sum: sum_i weight_i alpha_ij.
const float* find_shares(Arena& arena, const Members& all, const Normaliser* normalisers) {
  float* const shares = arena.array<float>(all.slots()).data();
  for_each(all.slots(), [=] __device__(size_t n) {
    const Slot slot(all, n);
    float share = normalisers ? 0 : slot.weight(slot.member);
    for (size_t i = slot.begin; normalisers && i < slot.end; ++i) {
      share += slot.weight(i) * normalisers[slot.of(i)].alpha(slot.logit(i, slot.member));
    }
    shares[n] = share;
  });
  return shares;
}

struct Pulls {
  const float* own;       // upstream . vertex
  const float* attended;  // upstream . h_i
};

Pulls find_pulls(Arena& arena, const Members& all, const Normaliser* normalisers, ConstMatrix upstream) {
  float* const own = arena.array<float>(all.slots()).data();
  for_each(all.slots(), [=] __device__(size_t n) {
    const Slot slot(all, n);
    own[n] = slot.dot(upstream.row(all.owners[slot.member]) + slot.head * all.width,
                      slot.part(all.graph.vertices, slot.member));
  });
  if (!normalisers) return {own, own};
  float* const attended = arena.array<float>(all.slots()).data();
  for_each(all.slots(), [=] __device__(size_t n) {
    const Slot slot(all, n);
    float sum = 0;
    for (size_t j = slot.begin; j < slot.end; ++j)
      sum += normalisers[n].alpha(slot.logit(slot.member, j)) * own[slot.of(j)];
    attended[n] = sum;
  });
  return {own, attended};
}

// The gradient by each member's query, or by its key: a row for each member.
void differentiate_logits(const Members& all, const Normaliser* normalisers, Pulls pulls, bool by_query,
                          Matrix rows) {
  for_each(all.slots(), [=] __device__(size_t n) {
    const Slot slot(all, n);
    float* const gradient = rows.data + n * all.width;
    // A few slopes wait in registers, so that each logit is computed once and the row is seldom written.
    for (size_t first = slot.begin; first < slot.end; first += kMembersAtOnce) {
      float slopes[kMembersAtOnce] = {};
      const float* parts[kMembersAtOnce] = {};
      for (unsigned k = 0; k < kMembersAtOnce; ++k) {
        const size_t other = first + k, i = by_query ? slot.member : other,
                     j = by_query ? other : slot.member;
        if (other >= slot.end) continue;
        slopes[k] = slot.weight(i) * normalisers[slot.of(i)].alpha(slot.logit(i, j)) *
                    (pulls.own[slot.of(j)] - pulls.attended[slot.of(i)]) * attention_scale(all.width);
        parts[k] = slot.part(by_query ? all.graph.keys : all.graph.queries, other);
      }
      for (size_t d = 0; d < all.width; ++d) {
        float sum = first == slot.begin ? 0 : gradient[d];
        for (unsigned k = 0; k < kMembersAtOnce; ++k) sum += parts[k] ? slopes[k] * parts[k][d] : 0;
        gradient[d] = sum;
      }
    }
  });
}

// Row i of `host` becomes the sum of term(item, column) over list i, with a thread for each cell.
template <class Term>
void sum_lists(Ids offsets, Matrix host, Term term) {
  Arena arena;
  const Matrix sums = arena.matrix(host.rows, host.cols);
  for_each(sums.rows * sums.cols, [=] __device__(size_t n) {
    const size_t list = n / sums.cols, column = n % sums.cols;
    float sum = 0;
    for (size_t item = offsets[list]; item < offsets[list + 1]; ++item) sum += term(item, column);
    sums.data[n] = sum;
  });
  download(sums, host);
}

// For each vertex, the members that are it.
Lists upload_memberships(Arena& arena, const Hypergraph& host) {
  std::vector<uint32_t> singles(host.hyperedges.values.size() + 1);
  std::iota(singles.begin(), singles.end(), 0);
  return arena.upload(transpose({singles, host.hyperedges.values}, host.vertices.rows).view());
}

}  // namespace

void aggregate_hyperedges(const Hypergraph& graph, Matrix sums) {
  const auto gpu = claim_gpu();
  Arena arena;
  const Members all = upload(arena, graph);
  const float* const shares = find_shares(arena, all, find_normalisers(arena, all));
  sum_lists(all.graph.hyperedges.offsets, sums, [=] __device__(size_t member, size_t column) -> float {
    return shares[member * all.heads + column / all.width] *
           all.graph.vertices.row(all.graph.hyperedges.values[member])[column];
  });
}

void hyperedge_gradients(const Hypergraph& graph, ConstMatrix host_upstream,
                         const HypergraphGradients& gradients) {
  const auto gpu = claim_gpu();
  Arena arena;
  const Members all = upload(arena, graph);
  const ConstMatrix upstream = arena.upload(host_upstream);
  const Normaliser* const normalisers = find_normalisers(arena, all);
  const float* const shares = find_shares(arena, all, normalisers);
  const Pulls pulls = find_pulls(arena, all, normalisers, upstream);
  const Lists memberships = upload_memberships(arena, graph);

  float* const of_weights = arena.array<float>(all.owners.size()).data();
  for_each(all.owners.size(), [=] __device__(size_t member) {
    float sum = 0;
    for (size_t head = 0; head < all.heads; ++head) sum += pulls.attended[member * all.heads + head];
    of_weights[member] = sum;
  });
  download(of_weights, all.owners.size(), gradients.weights.data());
  sum_lists(memberships.offsets, gradients.vertices, [=] __device__(size_t item, size_t column) -> float {
    const size_t member = memberships.values[item];
    return shares[member * all.heads + column / all.width] * upstream.row(all.owners[member])[column];
  });
  if (graph.heads == 0) return;

  const Matrix rows = arena.matrix(all.owners.size(), graph.dim());
  for (const bool by_query : {true, false}) {
    differentiate_logits(all, normalisers, pulls, by_query, rows);
    sum_lists(memberships.offsets, by_query ? gradients.queries : gradients.keys,
              [=] __device__(size_t item, size_t column) -> float {
                return rows.row(memberships.values[item])[column];
              });
  }
}

}  // namespace kgtrail::gpu
