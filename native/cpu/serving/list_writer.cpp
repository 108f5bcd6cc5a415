#include "cpu/serving/list_writer.h"

#include <cmath>
#include <iterator>
#include <numeric>

#include "core/parallel.h"
#include "cpu/serving/json.h"

namespace kgtrail {
namespace {

constexpr size_t kGrain = 8;  // lists

}  // namespace

template <class Write>
std::vector<std::string> ListWriter::write_each(Write write) const {
  std::vector<std::string> written(queries.size());
  parallel_for(queries.size(), kGrain, [&](Chunk chunk) {
    std::string out;
    for (size_t q = chunk.begin; q < chunk.end; ++q) {
      out.clear();
      write(q, out);
      written[q] = out;
    }
  });
  return written;
}

// Calls visit(text, path). A result that no path leads to has one reason, with an empty path.
template <class Visit>
void ListWriter::for_each_reason(size_t q, size_t result, Visit visit) const {
  if (queries[q].reasons == 0) return;
  thread_local std::string text;
  const size_t first = lists.reason_offsets[result], end = lists.reason_offsets[result + 1];
  for (size_t path = first; path < std::max(end, first + 1); ++path) {
    text.clear();
    if (path < end) {
      sentences.write(lists.paths[path], text);
    } else {
      sentences.write_pathless(lists.courses[result], personal && lists.reached[result], text);
    }
    visit(text, path < end ? lists.paths[path] : Path{});
  }
}

void ListWriter::write_list(size_t q, std::string& out) const {
  out += '[';
  for (size_t result = lists.offsets[q]; result < lists.offsets[q + 1]; ++result) {
    if (out.back() != '[') out += ',';
    append_json(out, R"({"course":)", sentences.vocabulary.id(lists.courses[result]));
    append_json(out, R"(,"name":)", sentences.vocabulary.name(lists.courses[result]));
    append_json(out, R"(,"score":)", lists.scores[result]);
    if (!std::isnan(lists.boosts[result])) append_json(out, R"(,"boost":)", lists.boosts[result]);
    out += R"(,"reasons":[)";
    for_each_reason(q, result, [&](std::string_view text, Path path) {
      if (out.back() != '[') out += ',';
      append_json(out, R"({"text":)", text);
      out += R"(,"path":[)";
      write_path(path, out);
      out += "]}";
    });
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

std::vector<std::string> ListWriter::json() const {
  return write_each([&](size_t q, std::string& out) { write_list(q, out); });
}

std::vector<uint8_t> ListWriter::lines() const {
  const std::vector<std::string> written = write_each([&](size_t q, std::string& out) {
    const uint32_t learner = queries[q].learner;
    append_json(out, R"({"user":)", learner == kNone ? "" : sentences.vocabulary.learners[learner]);
    write_list(q, out.append(R"(,"recommendations":)"));
    out += "}\n";
  });
  std::vector<uint8_t> bytes;
  bytes.reserve(std::accumulate(written.begin(), written.end(), size_t{0},
                                [](size_t size, const std::string& line) { return size + line.size(); }));
  for (const std::string& line : written) bytes.insert(bytes.end(), line.begin(), line.end());
  return bytes;
}

std::vector<std::string> ListWriter::texts() const {
  std::vector<std::vector<std::string>> parts(pieces(queries.size(), kGrain));
  parallel_for(queries.size(), kGrain, [&](Chunk chunk) {
    for (size_t q = chunk.begin; q < chunk.end; ++q) {
      for (size_t result = lists.offsets[q]; result < lists.offsets[q + 1]; ++result)
        for_each_reason(q, result,
                        [&](std::string_view text, Path) { parts[q / kGrain].emplace_back(text); });
    }
  });
  std::vector<std::string> all;
  for (auto& part : parts) std::ranges::move(part, std::back_inserter(all));
  return all;
}

}  // namespace kgtrail
