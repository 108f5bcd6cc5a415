#include "cpu/serving/list_writer.h"

#include <cmath>

#include "core/parallel.h"
#include "cpu/serving/json.h"

namespace kgtrail {
namespace {

constexpr size_t kGrain = 8;  // lists

// Calls write(q, part, scratch) for each list. The parts, end to end, are in the order of the lists.
template <class Part, class Write>
std::vector<Part> write_parts(size_t lists, Write write) {
  std::vector<Part> parts(pieces(lists, kGrain));
  parallel_for(lists, kGrain, [&](Chunk chunk) {
    Part part;
    std::string scratch;
    for (size_t q = chunk.begin; q < chunk.end; ++q) write(q, part, scratch);
    parts[chunk.begin / kGrain] = std::move(part);
  });
  return parts;
}

}  // namespace

// A result that no path leads to has one reason, with an empty path.
size_t ListWriter::reason_count(size_t q, size_t result) const {
  return queries[q].reasons == 0
             ? 0
             : std::max(1u, lists.reason_offsets[result + 1] - lists.reason_offsets[result]);
}

Path ListWriter::write_sentence(size_t result, size_t reason, std::string& out) const {
  if (lists.reason_offsets[result] == lists.reason_offsets[result + 1]) {
    sentences.write_pathless(lists.courses[result], personal && lists.reached[result], out);
    return {};
  }
  const Path path = lists.paths[lists.reason_offsets[result] + reason];
  sentences.write(path, out);
  return path;
}

void ListWriter::write_list(size_t q, std::string& out) const {
  std::string text;
  out += '[';
  for (size_t result = lists.offsets[q]; result < lists.offsets[q + 1]; ++result) {
    if (result > lists.offsets[q]) out += ',';
    append_json(out, R"({"course":)", sentences.vocabulary.id(lists.courses[result]));
    append_json(out, R"(,"name":)", sentences.vocabulary.name(lists.courses[result]));
    append_json(out, R"(,"score":)", lists.scores[result]);
    if (!std::isnan(lists.boosts[result])) append_json(out, R"(,"boost":)", lists.boosts[result]);
    out += R"(,"reasons":[)";
    for (size_t reason = 0; reason < reason_count(q, result); ++reason) {
      text.clear();
      const Path path = write_sentence(result, reason, text);
      if (reason > 0) out += ',';
      append_json(out, R"({"text":)", text);
      out += R"(,"path":[)";
      write_path(path, out);
      out += "]}";
    }
    out += "]}";
  }
  out += ']';
}

void ListWriter::write_path(Path path, std::string& out) const {
  const Vocabulary& vocabulary = sentences.vocabulary;
  for (size_t i = 0; i < path.size(); ++i) {
    const auto [node, relation, count] = path[i];
    if (i > 0) append_json(out, R"(,{"relation":)", vocabulary.relation(relation).name);
    out += i > 0 ? ',' : '{';
    if (node == kLearner) {
      out += R"("type":"learner"})";
      continue;
    }
    append_json(out, R"("type":)", vocabulary.type(node).name);
    append_json(out, R"(,"id":)", vocabulary.id(node));
    if (sentences.catalogue.is_course(node)) append_json(out, R"(,"name":)", vocabulary.name(node));
    if (is_counted(relation)) {
      out.append(R"(,"count":)") += std::to_string(count);
      out.append(R"(,"of":)") += std::to_string(sentences.catalogue.enrolments(path[i - 1].node));
    }
    out += i > 0 && vocabulary.relation(relation).reversed ? R"(,"reversed":true})" : "}";
  }
}

std::vector<Utf16Texts> ListWriter::json() const {
  return write_parts<Utf16Texts>(queries.size(), [&](size_t q, Utf16Texts& part, std::string& list) {
    list.clear();
    write_list(q, list);
    if (part.ends.empty()) part.units.reserve(std::min(kGrain, queries.size()) * list.size());
    part.append(list);
    part.end_text();
  });
}

std::vector<uint8_t> ListWriter::lines() const {
  const auto parts = write_parts<std::string>(queries.size(), [&](size_t q, std::string& out, std::string&) {
    const uint32_t learner = queries[q].learner;
    append_json(out, R"({"user":)", learner == kNone ? "" : sentences.vocabulary.learners[learner]);
    write_list(q, out.append(R"(,"recommendations":)"));
    out += "}\n";
  });
  size_t size = 0;
  for (const std::string& part : parts) size += part.size();
  std::vector<uint8_t> bytes;
  bytes.reserve(size);
  for (const std::string& part : parts) bytes.insert(bytes.end(), part.begin(), part.end());
  return bytes;
}

std::vector<Utf16Texts> ListWriter::texts(std::vector<uint32_t>& lengths) const {
  lengths.resize(lists.courses.size() + lists.paths.size());
  return write_parts<Utf16Texts>(queries.size(), [&](size_t q, Utf16Texts& part, std::string& text) {
    for (size_t result = lists.offsets[q]; result < lists.offsets[q + 1]; ++result) {
      for (size_t reason = 0; reason < reason_count(q, result); ++reason) {
        text.clear();
        write_sentence(result, reason, text);
        const size_t start = part.units.size();
        part.append(text);
        lengths[result + lists.reason_offsets[result] + reason] = part.units.size() - start;
      }
    }
    part.end_text();
  });
}

}  // namespace kgtrail
