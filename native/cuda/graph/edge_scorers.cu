#include "cuda/graph/edge_scorers.cuh"

#include "cuda/kernels/transe.cuh"

namespace kgtrail::gpu {
namespace {

// Edges are listed with their weights.
struct ByWeight {
  __device__ void operator()(const Hop&, size_t, MoveList&) const {}
};

struct ByTransE {
  Embeddings embeddings;
  Metric metric;

  __device__ void operator()(const Hop& hop, size_t path, MoveList& moves) const {
    const uint32_t head = hop.paths.nodes_of(path).back();
    moves.score([&](uint32_t node, uint32_t relation) {
      return score_triple(embeddings, metric, head, relation, node);
    });
  }
};

class ResidentTransE final : public ResidentScorer {
 public:
  ResidentTransE(const Embeddings& embeddings, Metric metric)
      : scoring_{upload(arena_, embeddings), metric} {}

  Total total() const override { return Total::kSum; }
  void expand(Arena&, const Hop& hop) const override { keep_moves(hop, scoring_); }

 private:
  Arena arena_;
  ByTransE scoring_;
};

}  // namespace

void ResidentWeights::expand(Arena&, const Hop& hop) const { keep_moves(hop, ByWeight{}); }

ScorerCopy upload_transe(const Embeddings& embeddings, Metric metric) {
  const auto gpu = claim_gpu();
  auto copy = std::make_shared<ResidentTransE>(embeddings, metric);
  finish_work();
  return copy;
}

}  // namespace kgtrail::gpu
