#include "cpu/serving/sentences.h"

#include <array>
#include <cctype>
#include <cmath>

#include "cpu/serving/reason_rules.h"

namespace kgtrail {
namespace {

using namespace std::string_view_literals;

constexpr std::array kStops{"."sv, "。"sv, "?"sv, "!"sv, "？"sv, "！"sv, "…"sv, "．"sv};
constexpr std::array kPauses{","sv, ":"sv, ";"sv, "，"sv, "："sv, "；"sv, "、"sv};
constexpr std::array kClosingQuotes{"\""sv, "'"sv, "”"sv, "’"sv, "»"sv, "」"sv, "』"sv};

// The length of the mark that the text ends in, or 0.
size_t ending(std::string_view text, Span<const std::string_view> marks) {
  const auto found = std::ranges::find_if(marks, [&](std::string_view mark) { return text.ends_with(mark); });
  return found == marks.end() ? 0 : found->size();
}

// For a name that `out` holds from `start` on, and that `after` is to follow. Its own stop serves for the
// sentence's. Elsewhere a name that ends in a mark would cut the sentence short, so it is quoted.
void punctuate(std::string& out, size_t start, std::string_view& after, bool quotes) {
  const std::string_view name = std::string_view(out).substr(start);
  if (name.empty() || std::isalnum(static_cast<unsigned char>(name.back()))) return;
  const std::string_view stop = after.substr(0, after.find(' '));
  if ((stop == "." || stop == "。") &&
      ending(name.substr(0, name.size() - ending(name, kClosingQuotes)), kStops)) {
    after.remove_prefix(stop.size());
  } else if (quotes && (ending(name, kStops) || ending(name, kPauses))) {
    out.insert(start, "“") += "”";
  }
}

bool is_name(Field field) {
  return field == Field::kFrom || field == Field::kTo || field == Field::kVia || field == Field::kBridge ||
         field == Field::kRoute;
}

// To one decimal below ten.
std::string spell_ratio(double ratio) {
  const int64_t tenths = ratio < 10 ? std::llround(10 * ratio) : 10 * std::llround(ratio);
  std::string text = std::to_string(tenths / 10);
  if (tenths % 10 != 0) text.append(".") += std::to_string(tenths % 10);
  return text;
}

}  // namespace

void Sentences::write(Path path, std::string& out) const { fill(choose(path), path, out); }

void Sentences::write_pathless(uint32_t course, bool personal, std::string& out) const {
  const bool counted = may_count_learners(catalogue, course);
  const Step alone{course, kNone, counted ? catalogue.enrolments(course) : 0};
  const Template& otherwise = personal ? templates.unlinked : counted ? templates.taken : templates.filler;
  if (counted && is_popular_lately(catalogue, course))
    return fill(templates.popular_lately, {&alone, 1}, out);
  fill(counted && is_popular(catalogue, course) ? templates.popular : otherwise, {&alone, 1}, out);
}

// From the last course between its ends; empty if there is none.
Path Sentences::last_link(Path path) const {
  for (size_t i = path.size() - 1; i-- > 1;) {
    if (catalogue.is_course(path[i].node)) return path.subspan(i);
  }
  return {};
}

const Template& Sentences::choose_counted(Path path) const {
  const Telling telling = judge_count(catalogue, path[0].node, path[1]);
  const bool next = path[1].relation == kTakenNext;
  if (path[1].relation == kTakenBefore)
    return telling == Telling::kShareOfSecond ? templates.leads_to : templates.taken_before;
  if (telling == Telling::kLift) return templates.likelier;
  if (telling == Telling::kShareOfSecond) return next ? templates.came_from : templates.also_took;
  return next ? templates.taken_next : templates.taken_with;
}

const Template& Sentences::choose(Path path) const {
  const auto [via, there, count] = path[1];
  if (there == kMatches) return path.size() == 2 ? templates.interest : templates.interest_value;
  if (path.size() == 3 && there == kWord) return templates.shared_word;
  if (path.size() == 2) {
    if (is_counted(there)) return choose_counted(path);
    if (there / 2 != catalogue.prerequisite / 2) return templates.fact;
    return there == catalogue.prerequisite ? templates.required_by : templates.builds_on;
  }
  if (path.size() == 3 && via == kLearner) return templates.learner;
  const bool shared = path.size() == 3 && path[2].relation == (there ^ 1);
  if (shared && there == catalogue.prerequisite) return templates.shared_prerequisite;
  if (path.size() == 3 && there == (catalogue.prerequisite ^ 1) && path[2].relation == there)
    return templates.builds_on_in_turn;
  if (!last_link(path).empty()) return templates.bridged;
  if (!shared) return templates.chain;
  // "Same school" is true of the school column, but not of any relation to a school.
  const Vocabulary::Type& type = vocabulary.type(via);
  return vocabulary.relation(there).name == type.name ? templates.shared[&type - vocabulary.types.data()]
                                                      : templates.shared_fact;
}

void Sentences::fill(const Template& pattern, Path path, std::string& out) const {
  out += pattern.literals[0];
  for (size_t i = 0; i < pattern.fields.size(); ++i) {
    const auto field = static_cast<Field>(pattern.fields[i]);
    const size_t start = out.size();
    write_field(field, path, out);
    std::string_view after = pattern.literals[i + 1];
    if (is_name(field)) punctuate(out, start, after, pattern.quotes);
    out += after;
  }
}

// A field that the path lacks is left empty.
void Sentences::write_field(Field field, Path path, std::string& out) const {
  const uint32_t from = path.front().node;
  const Step& last = path.back();
  if (path.size() == 1 && field != Field::kTo && field != Field::kCount) return;
  switch (field) {
    case Field::kFrom:
    case Field::kTo:
      out += vocabulary.name(field == Field::kFrom ? from : last.node);
      break;
    case Field::kCount:
      if (last.count > 0) out += std::to_string(last.count);
      break;
    case Field::kOf:
      if (catalogue.is_course(from)) out += std::to_string(catalogue.enrolments(from));
      break;
    case Field::kLearners:
      if (is_counted(last.relation)) out += std::to_string(catalogue.enrolments(last.node));
      break;
    case Field::kTimes:
      if (last.relation == kTakenWith) out += spell_ratio(lift(catalogue, path[path.size() - 2].node, last));
      break;
    case Field::kRelation:
      out += vocabulary.relation(last.relation).name;
      break;
    case Field::kType:
      if (path.size() > 2 && path[1].node != kLearner) out += vocabulary.type(path[1].node).name;
      break;
    case Field::kVia:
    case Field::kRoute:
      write_between(path, field == Field::kRoute, out);
      break;
    case Field::kBridge:
      if (const Path link = last_link(path); !link.empty()) out += vocabulary.name(link[0].node);
      break;
    case Field::kThen:
      if (const Path link = last_link(path); !link.empty()) write(link, out);
      break;
    case Field::kEnd:
      break;
  }
}

// Bare names, or in English: the concept "sets" and the topic "logic".
void Sentences::write_between(Path path, bool english, std::string& out) const {
  for (size_t i = 1; i + 1 < path.size(); ++i) {
    const uint32_t node = path[i].node;
    if (i > 1) out += english && i + 2 == path.size() ? " and " : ", ";
    if (english && node != kLearner) out.append("the ").append(vocabulary.type(node).name) += ' ';
    const std::string_view quote = english && node != kLearner ? "\"" : "";
    out.append(quote).append(node == kLearner ? templates.anonymous.literals[0] : vocabulary.name(node)) +=
        quote;
  }
}

}  // namespace kgtrail
