#include "cuda/kernels/transe.cuh"

#include <algorithm>

#include "cuda/runtime/backend.h"

namespace kgtrail::gpu {
namespace {

__global__ void score_each(Embeddings embeddings, Metric metric, Edges triples, float* scores) {
  // Teams past the end repeat the last triple, since a shuffle needs every lane.
  const size_t team = thread_number() / kTeam, i = std::min(team, triples.heads.size() - 1);
  const float score =
      score_triple(embeddings, metric, triples.heads[i], triples.relations[i], triples.tails[i]);
  if (team == i && lane() % kTeam == 0) scores[i] = score;
}

// The given nodes alone, end to end, as the tiles need them.
Embeddings gather(Arena& arena, const Embeddings& embeddings, Ids nodes) {
  const Matrix rows = arena.matrix(nodes.size(), embeddings.dim());
  const Span<float> bias = arena.array<float>(nodes.size());
  for_each(rows.rows * rows.cols, [=] __device__(size_t n) {
    const size_t i = n / rows.cols, d = n % rows.cols;
    rows.data[n] = embeddings.nodes.row(nodes[i])[d];
    if (d == 0) bias[i] = embeddings.bias_of(nodes[i]);
  });
  return {rows, embeddings.relations, bias};
}

ConstMatrix translate(Arena& arena, const Embeddings& embeddings, Ids heads, Ids relations) {
  const Matrix queries = arena.matrix(heads.size(), embeddings.dim());
  for_each(queries.rows * queries.cols, [=] __device__(size_t n) {
    const size_t i = n / queries.cols, d = n % queries.cols;
    queries.data[n] = embeddings.nodes.row(heads[i])[d] + embeddings.relations.row(relations[i])[d];
  });
  return queries;
}

template <Metric kMetric>
void score_all(ConstMatrix queries, const Embeddings& tails, Matrix scores) {
  gemm<kMetric>(queries, {}, tails.nodes, [=] __device__(size_t i, size_t j, float sum) {
    scores.row(i)[j] = finish_score(kMetric, sum, tails.bias_of(j));
  });
}

}  // namespace

void score_triples(const Embeddings& embeddings, Metric metric, const Edges& triples, float* scores) {
  const auto gpu = claim_gpu();
  Arena tables;
  const Embeddings resident = upload(tables, embeddings);
  const size_t total = triples.heads.size(), batch = batch_that_fits(total, 4 * sizeof(float));
  for (size_t first = 0; first < total; first += batch) {
    const size_t count = std::min(batch, total - first);
    Arena arena;
    const auto part = [&](Ids ids) { return arena.upload(ids.subspan(first, count)); };
    const Edges edges{part(triples.heads), part(triples.relations), part(triples.tails), {}};
    float* const out = arena.array<float>(count).data();
    launch(score_each, pieces(count * kTeam, kBlock), resident, metric, edges, out);
    download(out, count, scores + first);
  }
}

void score_candidates(const Embeddings& embeddings, Metric metric, Ids heads, Ids relations, Ids candidates,
                      Matrix scores) {
  const auto gpu = claim_gpu();
  if (scores.cols == 0) return;
  Arena tables;
  const Embeddings resident = upload(tables, embeddings);
  const Embeddings tails =
      candidates.empty() ? resident : gather(tables, resident, tables.upload(candidates));
  const auto score = metric == Metric::kDot  ? score_all<Metric::kDot>
                     : metric == Metric::kL1 ? score_all<Metric::kL1>
                                             : score_all<Metric::kL2>;
  const size_t batch = batch_that_fits(heads.size(), sizeof(float) * (scores.cols + embeddings.dim() + 2));
  for (size_t first = 0; first < heads.size(); first += batch) {
    const size_t count = std::min(batch, heads.size() - first);
    Arena arena;
    const auto part = [&](Ids ids) { return arena.upload(ids.subspan(first, count)); };
    const Matrix block = arena.matrix(count, scores.cols);
    score(translate(arena, resident, part(heads), part(relations)), tails, block);
    download(block, scores.row_range(first, count));
  }
}

}  // namespace kgtrail::gpu
