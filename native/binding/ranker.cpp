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

Words read_words(const Catalogue& catalogue, const Arguments& arrays) {
  const Arguments keywords = arrays.object("keywords"), index = arrays.object("topics");
  Words words;
  words.index.courses = index.lists("courses", catalogue.courses());
  require(words.index.courses.size() >= catalogue.nodes(), "Expected the courses of every topic.");
  words.index.topics = index.lists("topics", words.index.courses.size());
  words.index.exact = index.array<uint8_t>("exact", words.index.topics.size());
  words.count = words.index.courses.size() - catalogue.nodes();
  words.bags = arrays.lists("wordBags", words.count, catalogue.courses());
  words.counts = arrays.object("wordBags").array<uint8_t>("counts", words.bags.values.size());
  const Ids numbers = keywords.ids("words", words.count);
  const Lists lists = arrays.lists("keywords", numbers.size(), catalogue.courses());
  words.keywords = {lists, keywords.finite("weights", lists.values.size()), numbers,
                    keywords.array<uint32_t>("holders", numbers.size()),
                    keywords.finite("appeal", numbers.size())};
  return words;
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
  catalogue.words = read_words(catalogue, arrays);
  if (arrays.has("recent")) {
    catalogue.recent_weights = arrays.object("recent").finite("weights", courses);
    catalogue.recent_order = arrays.object("recent").distinct_ids("order", courses, courses);
  }
  catalogue.ordered = arrays.flag("ordered");
  if (arrays.has("prerequisite")) catalogue.prerequisite = arrays.count("prerequisite", 0, kMaxRelations);
  catalogue.min_learners = arrays.count("minLearners", 1);
  return catalogue;
}

}  // namespace kgtrail
