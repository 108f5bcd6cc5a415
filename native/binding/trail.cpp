#include "cpu/methods/trail/ranker.h"

#include "binding/operation.h"
#include "binding/ranker.h"
#include "binding/residual_network.h"
#include "binding/shortcuts.h"
#include "core/error.h"
#include "cpu/methods/trail/training_features.h"

namespace kgtrail {
namespace {

constexpr size_t kMaxPools = 8;
constexpr size_t kMaxCandidates = 10000;

EncoderWeights read_encoder(const Catalogue& catalogue, const Arguments& arrays) {
  const size_t dim = read_width(arrays.object("network"), "bias", kMaxWidth);
  const size_t pools = read_width(arrays, "decays", kMaxPools);
  return {arrays.matrix("vectors", catalogue.courses(), dim), arrays.finite("decays", pools),
          read_network(arrays.object("network"), pools * dim, dim)};
}

TrailSources read_sources(const Catalogue& catalogue, const Arguments& tensors) {
  return {catalogue, read_shortcuts(catalogue, tensors.object("shortcuts")),
          read_attributes(catalogue, tensors.object("attributes")),
          tensors.matrix("traits", catalogue.courses(), kTraits),
          read_encoder(catalogue, tensors.object("encoder"))};
}

RankerBuilder read_trail(const Catalogue& catalogue, const Arguments& model) {
  const Arguments tensors = model.object("tensors");
  const TrailSources sources = read_sources(catalogue, tensors);
  const ResidualWeights ranker = read_network(tensors.object("ranker"), feature_count(catalogue), 1);
  const size_t candidates = model.object("config").count("candidates", 1, kMaxCandidates);
  return [=] { return make_trail_ranker(sources, ranker, candidates); };
}

Work compute_inputs(const Arguments& args) {
  const TrailSources sources = read_sources(read_catalogue(args.object("catalogue")), args.object("sources"));
  const Lists histories = args.lists("histories", sources.catalogue.courses());
  const Lists courses = args.lists("courses", sources.catalogue.courses(), histories.size());
  const Matrix rows = args.output_matrix("features", courses.values.size(), feature_count(sources.catalogue));
  return [=] {
    training_features(sources, histories, courses, rows);
    return Result();
  };
}

const RankerKind kTrail("trail", read_trail);
const Operation kInputs("trailFeatures", compute_inputs);

}  // namespace
}  // namespace kgtrail
