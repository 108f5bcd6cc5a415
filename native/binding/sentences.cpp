#include "binding/sentences.h"

#include "core/error.h"

namespace kgtrail {
namespace {

Texts read_texts(const Arguments& arrays, size_t count = kAnyLength) {
  const Span<const uint8_t> bytes = arrays.array<uint8_t>("bytes");
  return {bytes, arrays.offsets("offsets", bytes.size(), count)};
}

Template read_template(const Arguments& parts) {
  const Ids fields = parts.ids("fields", static_cast<size_t>(Field::kEnd));
  return {read_texts(parts.object("literals"), fields.size() + 1), fields, parts.flag("quotes")};
}

Vocabulary read_vocabulary(const Catalogue& catalogue, const Arguments& wording) {
  Vocabulary vocabulary;
  vocabulary.learners = read_texts(wording.object("learners"), catalogue.learners());
  vocabulary.names = read_texts(wording.object("names"), catalogue.courses());
  size_t nodes = 0;
  for (const Arguments& type : wording.objects("types")) {
    vocabulary.types.push_back(
        {type.text("name"), static_cast<uint32_t>(nodes), read_texts(type.object("ids"))});
    nodes += vocabulary.types.back().ids.size();
  }
  for (const Arguments& relation : wording.objects("relations"))
    vocabulary.relations.push_back({relation.text("name"), relation.flag("reversed")});
  // Paths follow relations both ways.
  const size_t relations = catalogue.facts.relation_count + catalogue.facts.relation_count % 2;
  require(nodes == catalogue.interest_node(catalogue.words.index.topics.size()) &&
              vocabulary.relations.size() >= relations + (0u - kFirstRelation),
          "Expected a name for every node and relation.");
  return vocabulary;
}

}  // namespace

Sentences read_sentences(const Catalogue& catalogue, const Arguments& wording) {
  const Arguments named = wording.object("templates");
  const auto read = [&](const char* name) { return read_template(named.object(name)); };
  Templates templates{.taken_with = read("takenWith"),
                      .taken_next = read("takenNext"),
                      .also_took = read("alsoTook"),
                      .came_from = read("cameFrom"),
                      .likelier = read("likelier"),
                      .learner = read("learner"),
                      .shared_prerequisite = read("sharedPrerequisite"),
                      .shared_fact = read("sharedFact"),
                      .builds_on = read("requires"),
                      .required_by = read("requiredBy"),
                      .fact = read("fact"),
                      .bridged = read("bridged"),
                      .chain = read("chain"),
                      .anonymous = read("anonymous"),
                      .popular = read("popular"),
                      .taken = read("taken"),
                      .filler = read("filler"),
                      .unlinked = read("unlinked"),
                      .builds_on_in_turn = read("requiresInTurn"),
                      .taken_before = read("takenBefore"),
                      .leads_to = read("leadsTo"),
                      .shared_word = read("sharedWord"),
                      .interest = read("interest"),
                      .interest_value = read("interestValue"),
                      .popular_lately = read("popularLately"),
                      .shared = {}};
  for (const Arguments& type : wording.objects("types"))
    templates.shared.push_back(read_template(type.object("shared")));
  return {catalogue, read_vocabulary(catalogue, wording), std::move(templates)};
}

}  // namespace kgtrail
