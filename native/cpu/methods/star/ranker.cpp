#include "cpu/methods/star/ranker.h"

#include <algorithm>

#include "core/scratch.h"
#include "cpu/kernels/rows.h"
#include "cpu/kernels/sparse_index.h"
#include "cpu/methods/star/reasons.h"
#include "cpu/methods/transe/index.h"
#include "cpu/serving/path_finder.h"

namespace kgtrail {
namespace {

constexpr size_t kMaxBatch = 32;

// On a graph this small, a search meets so many of the nodes at its hubs that one matrix product with them
// all costs less than their cosines one by one.
constexpr size_t kMaxDirections = 1 << 16;

// (D, nodes): their embeddings at unit length, where that pays. Otherwise it is empty.
PackedMatrix directions_of(const Environment& environment) {
  const auto& [graph, nodes, relations, pruning] = environment;
  if (nodes.rows > kMaxDirections || pruning.cosine_to != CosineTo::kLearner) return {};
  bool has_hub = false;
  for (uint32_t node = 0; node < nodes.rows; ++node) has_hub |= graph.degree(node) > pruning.max_actions;
  if (!has_hub) return {};
  std::vector<float> units(nodes.rows * nodes.cols);
  for (uint32_t node = 0; node < nodes.rows; ++node) {
    float square = 0;
    dot_rows(nodes, {&node, 1}, nodes.row(node), &square);
    const float scale = cosine_of(1, square, 1);
    add_rows(nodes, {&node, 1}, &scale, &units[node * nodes.cols]);
  }
  return PackedMatrix({units.data(), nodes.rows, nodes.cols}, Transpose::kYes);
}

class StarSession final : public RankerSession {
 public:
  explicit StarSession(const StarRanker& ranker)
      : ranker_(ranker),
        world_(ranker.world()),
        directions_(ranker.directions()),
        scorer_(world_.environment, ranker.policy()),
        links_(world_.catalogue, world_.scorer.embeddings().enrolled()),
        influences_(world_.scorer.embeddings()),
        reached_(world_.catalogue.courses()) {}

  void prepare(Span<const Learner> batch) override {
    batch_ = batch;
    influences_.forget();
    vector_rows_ = scratch_matrix(vectors_, batch.size(), world_.environment.nodes.cols);
    for (size_t i = 0; i < batch.size(); ++i) world_.scorer.learner_vector(batch[i], vector_rows_.row(i));
    const Matrix cosines = scratch_matrix(cosines_, batch.size(), directions_.cols());
    if (cosines.cols > 0) gemm(vector_rows_, directions_, cosines);

    start_of_.assign(batch.size(), kNone);
    allowed_.clear();
    starts_.clear();
    walkers_.clear();
    for (size_t i = 0; i < batch.size(); ++i) {
      const Learner& learner = batch[i];
      if (learner.wanted == 0) continue;
      start_of_[i] = static_cast<uint32_t>(starts_.size());
      allowed_.push_back(&learner.allowed);
      starts_.push_back(learner.number == kNone ? kNone : world_.node_of(learner.number));
      Walker& walker = walkers_.emplace_back();
      walker.vector = vector_rows_.row(i);
      walker.neighbours = learner.history;
      walker.relation = world_.scorer.embeddings().enrolled();
      walker.wanted = learner.wanted;
      if (cosines.cols > 0) walker.cosines = cosines.row(i);
    }
    ranker_.search(beam_, scorer_, starts_, walkers_, allowed_);
  }

  void candidates(size_t i, std::vector<uint32_t>& courses) override {
    const auto [first, end] = walks_of(i);
    reached_.clear();
    reached_.reserve(end - first);
    for (uint32_t walk = first; walk < end; ++walk) reached_.insert(beam_.paths().last_node(walk));
    courses.insert(courses.end(), reached_.keys().begin(), reached_.keys().end());
  }

  void score(size_t i, Ids courses, Span<float> scores) override {
    world_.scorer.score(vector_rows_.row(i), courses, scores);
  }

  void explain(size_t i, uint32_t course, size_t most, Paths& paths) override {
    const auto [first, end] = walks_of(i);
    const Ids sources = influences_.sources(vector_rows_.row(i), batch_[i].history, course);
    find_paths(world_.catalogue, sources, course, most, paths, &links_.to(course, beam_.paths(), first, end));
  }

 private:
  std::pair<uint32_t, uint32_t> walks_of(size_t i) const {
    if (start_of_[i] == kNone) return {0, 0};
    return {beam_.first(start_of_[i]), beam_.first(start_of_[i] + 1)};
  }

  const StarRanker& ranker_;
  const CourseEnvironment& world_;
  const PackedMatrix& directions_;
  Beam beam_;
  PolicyScorer scorer_;
  BeamLinks links_;
  Influences influences_;
  SparseIndex reached_;

  Span<const Learner> batch_;
  std::vector<float> vectors_, cosines_;
  Matrix vector_rows_;
  std::vector<uint32_t> start_of_;  // each learner's place among the beam's starts, or kNone
  std::vector<const Allowed*> allowed_;
  std::vector<uint32_t> starts_;
  std::vector<Walker> walkers_;
};

}  // namespace

size_t StarModel::frontier() const {
  size_t paths = 1;
  for (size_t hop = 0; hop + 1 < widths.size(); ++hop)
    paths = std::min(paths * widths[hop], kMaxFrontier + 1);
  return paths;
}

StarRanker::StarRanker(const Catalogue& catalogue, const StarModel& model, size_t batch_size)
    : world_(catalogue, model.embeddings, model.hub_limit, model.pruning),
      widths_(model.widths),
      batch_size_(batch_size) {}

StarRanker::StarRanker(const Catalogue& catalogue, const StarModel& model)
    : StarRanker(catalogue, model, std::clamp<size_t>(kMaxFrontier / 4 / model.frontier(), 1, kMaxBatch)) {
  directions_ = directions_of(world_.environment);
  if (model.weights) policy_.emplace(*model.weights);
}

void StarRanker::search(Beam& beam, PolicyScorer& scorer, Ids starts, Span<const Walker> walkers,
                        Span<const Allowed* const> allowed) const {
  const auto may_end = [&](size_t start, uint32_t node) {
    return world_.catalogue.is_course(node) && (*allowed[start])(node);
  };
  scorer.set_walkers(walkers);
  beam.search(starts, {widths_, {}, may_end}, scorer);
}

std::unique_ptr<RankerSession> StarRanker::open_session() const {
  return std::make_unique<StarSession>(*this);
}

}  // namespace kgtrail
