// What the beam and its scorers share. A warp takes one path at a time, in its own row of `room`.
#pragma once

#include "cpu/kernels/top_n_math.h"
#include "cuda/graph/frontier.cuh"
#include "cuda/graph/move.cuh"

namespace kgtrail::gpu {

// Each path's best moves, best first: row p of `moves` has counts[p], which is 0 past the frontier's end.
struct KeptMoves {
  MatrixView<Move> moves;
  Span<uint32_t> counts;
};

struct Hop {
  Graph graph;
  Starts starts;
  Frontier paths;
  Ids pattern_relations;  // what each pattern asks for at this hop
  bool is_last;
  MatrixView<Move> room;
  KeptMoves kept;

  __device__ bool admits(size_t path, uint32_t relation, uint32_t node) const {
    return !revisits(paths.nodes_of(path), relation, node) &&
           (paths.patterns[path] & patterns_followed(pattern_relations, relation)) != 0 &&
           (!is_last || starts.may_end(paths.starts[path], node));
  }

  // Adds the admitted edges at the end of `path`, each scoring its weight.
  __device__ void list_edges(size_t path, MoveList& moves) const {
    const Ids nodes = paths.nodes_of(path);
    const uint32_t start = paths.starts[path];
    const bool given =
        nodes.back() == nodes[0] && !starts.relations.empty() && starts.neighbours.length(start) > 0;
    const Ids tails = given ? starts.neighbours[start] : graph.neighbours(nodes.back());
    const uint32_t first_edge = given ? 0 : graph.begin(nodes.back());
    for (size_t first = 0; first < tails.size(); first += kWarp) {
      const size_t i = first + lane();
      Move move{};
      if (i < tails.size()) {
        move = given ? Move{tails[i], starts.relations[start], 1}
                     : Move{tails[i], graph.relations[first_edge + i], graph.weight(first_edge + i)};
      }
      moves.add(i < tails.size() && admits(path, move.relation, move.node), move);
    }
  }
};

// The GPU's StepScorer. It owns whatever it has uploaded, and never changes.
class ResidentScorer {
 public:
  virtual ~ResidentScorer() = default;

  virtual Total total() const { return Total::kProduct; }
  // Of a Walker's vector.
  virtual size_t dim() const { return 0; }
  // How many of a path's `actions` its own pruning can leave.
  virtual size_t most_moves(size_t actions) const { return actions; }
  // What expand() takes from the arena for each path.
  virtual size_t bytes_per_path() const { return 0; }

  // Fills hop.kept, through keep_moves().
  virtual void expand(Arena& arena, const Hop& hop) const = 0;
};

template <class Scoring>
__global__ void __launch_bounds__(kBlock, 2)
    each_path(const __grid_constant__ Hop hop, const __grid_constant__ Scoring scoring) {
  const size_t warp = thread_number() / kWarp;
  if (warp >= hop.room.rows) return;
  for (size_t path = warp; path < hop.kept.counts.size(); path += hop.room.rows) {
    MoveList moves(hop.room.row(warp));
    if (path < *hop.paths.count) {
      hop.list_edges(path, moves);
      scoring(hop, path, moves);
      moves.keep_best(hop.kept.moves.cols, [](const Move& move) { return rank_key(move.score, move.node); });
      moves.write_sorted(hop.kept.moves.row(path));
    }
    if (lane() == 0) hop.kept.counts[path] = moves.size();
  }
}

// Keeps each path's best moves, once a warp has scored them by calling scoring(hop, path, moves).
template <class Scoring>
void keep_moves(const Hop& hop, const Scoring& scoring) {
  launch(each_path<Scoring>, pieces(hop.room.rows * kWarp, kBlock), hop, scoring);
}

}  // namespace kgtrail::gpu
