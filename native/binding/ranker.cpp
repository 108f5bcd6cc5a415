#include "binding/ranker.h"

#include "binding/device.h"
#include "binding/graph.h"
#include "core/error.h"
#include "cpu/serving/popular.h"

namespace kgtrail {
namespace {

std::vector<RankerKind>& kinds() {
  static std::vector<RankerKind> all;
  return all;
}

RankerBuilder read_popular(const Catalogue& catalogue, const Arguments&) {
  return [&catalogue] { return make_popular_ranker(catalogue); };
}

const RankerKind kPopular("popular", read_popular);

}  // namespace

RankerKind::RankerKind(const char* name, RankerReader read, Devices devices)
    : name(name), read(read), devices(devices) {
  kinds().push_back(*this);
}

RankerBuilder read_ranker(const Catalogue& catalogue, const Arguments& model) {
  const std::string name = model.text("ranker");
  const auto kind =
      std::find_if(kinds().begin(), kinds().end(), [&](const RankerKind& k) { return name == k.name; });
  if (kind == kinds().end()) model.reject("ranker", "one that this version has", name.substr(0, 60));
  require(!on_cuda(model) || kind->devices == Devices::kCpuAndCuda,
          "This model's method has no GPU path. Use the device cpu, or the method star.");
  return kind->read(catalogue, model);
}

Histories read_histories(const Arguments& args, size_t courses, size_t count) {
  const Lists lists = args.lists("histories", courses, count);
  const Arguments arrays = args.object("histories");
  return {lists,
          arrays.has("ties") ? arrays.array<uint8_t>("ties", lists.values.size()) : Span<const uint8_t>{}};
}

Catalogue read_catalogue(const Arguments& arrays) {
  Catalogue catalogue;
  catalogue.retired = arrays.array<uint8_t>("retired");
  const size_t courses = catalogue.retired.size();
  catalogue.popular = arrays.distinct_ids("popular", courses, courses);
  catalogue.histories = read_histories(arrays, courses);
  if (arrays.has("failed")) catalogue.failed = arrays.lists("failed", courses, catalogue.learners());
  if (arrays.has("runs")) {
    catalogue.first_run = arrays.ids("firstRun", courses, courses);
    catalogue.runs = arrays.lists("runs", courses, courses);
  }
  catalogue.learners_of = arrays.lists("learnersOf", catalogue.learners(), courses);
  catalogue.facts = read_graph(arrays.object("facts"));
  require(courses > 0 && courses <= catalogue.nodes(),
          "Expected a catalogue with courses, each of them a node.");
  catalogue.views = arrays.lists("views", catalogue.nodes(), catalogue.learners());
  const Arguments keywords = arrays.object("keywords");
  catalogue.keyword_count = keywords.array<uint32_t>("words").size();
  catalogue.keywords = arrays.lists("keywords", catalogue.keyword_count, courses);
  catalogue.keyword_weights = keywords.finite("weights", catalogue.keywords.values.size());
  catalogue.ordered = arrays.flag("ordered");
  if (arrays.has("prerequisite")) catalogue.prerequisite = arrays.count("prerequisite", 0, kMaxRelations);
  catalogue.min_learners = arrays.count("minLearners", 1);
  return catalogue;
}

}  // namespace kgtrail
