#include "cpu/serving/sentences.h"

namespace kgtrail {

void Sentences::write(Path path, std::string& out) const { fill(choose(path), path, out); }

void Sentences::write_pathless(uint32_t course, bool personal, std::string& out) const {
  const bool counted = catalogue.enrolments(course) >= catalogue.min_learners;
  const Step alone{course, kNone, counted ? catalogue.enrolments(course) : 0};
  fill(personal ? templates.unlinked : counted ? templates.popular : templates.filler, {&alone, 1}, out);
}

const Template& Sentences::choose(Path path) const {
  const auto [via, there, count] = path[1];
  if (path.size() == 2) {
    if (there == kTakenWith) return templates.taken_with;
    if (there == kTakenNext) return templates.taken_next;
    if (there / 2 != catalogue.prerequisite / 2) return templates.fact;
    return there == catalogue.prerequisite ? templates.required_by : templates.builds_on;
  }
  if (path.size() != 3) return templates.chain;
  if (via == kLearner) return templates.learner;
  if (path[2].relation != (there ^ 1)) return templates.chain;
  if (there == catalogue.prerequisite) return templates.shared_prerequisite;
  if (catalogue.is_course(via)) return templates.chain;
  // "Same school" is true of the school column, but not of any relation to a school.
  const Vocabulary::Type& type = vocabulary.type(via);
  return vocabulary.relation(there).name == type.name ? templates.shared[&type - vocabulary.types.data()]
                                                      : templates.shared_fact;
}

void Sentences::fill(const Template& pattern, Path path, std::string& out) const {
  out += pattern.literals[0];
  for (size_t i = 0; i < pattern.fields.size(); ++i) {
    write_field(static_cast<Field>(pattern.fields[i]), path, out);
    out += pattern.literals[i + 1];
  }
}

// A field that the path lacks is left empty.
void Sentences::write_field(Field field, Path path, std::string& out) const {
  const uint32_t from = path.front().node;
  const Step& last = path.back();
  if (field == Field::kTo) out += vocabulary.name(last.node);
  if (field == Field::kCount && last.count > 0) out += std::to_string(last.count);
  if (path.size() == 1) return;
  if (field == Field::kFrom) out += vocabulary.name(from);
  if (field == Field::kOf && catalogue.is_course(from)) out += std::to_string(catalogue.enrolments(from));
  if (field == Field::kRelation) out += vocabulary.relation(last.relation).name;
  if (field == Field::kType && path.size() > 2 && path[1].node != kLearner)
    out += vocabulary.type(path[1].node).name;
  for (size_t i = 1; field == Field::kVia && i + 1 < path.size(); ++i) {
    if (i > 1) out += ", ";
    out += path[i].node == kLearner ? templates.anonymous.literals[0] : vocabulary.name(path[i].node);
  }
}

}  // namespace kgtrail
