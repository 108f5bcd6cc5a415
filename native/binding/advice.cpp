#include "binding/operation.h"
#include "binding/recommender.h"
#include "core/error.h"
#include "cpu/serving/explanation.h"
#include "cpu/serving/plan.h"

namespace kgtrail {
namespace {

// It bounds the depth of a recursion.
constexpr size_t kMaxPrerequisites = 1000;

struct Question {
  Served& served;
  Query query;
  uint32_t course;

  Result worded(Recommendations list, bool personal) const {
    return worded_result(served, {&query, 1}, std::move(list), personal);
  }
};

Question read_question(const Arguments& args) {
  Served& served = args.handle<Served>("handle");
  require(served.sentences.has_value(), "Expected a recommender that was opened with its wording.");
  std::vector<Query> queries = read_queries(served, args);
  require(queries.size() == 1, "Expected one query.");
  const auto course = static_cast<uint32_t>(args.count("course"));
  require(served.catalogue.is_course(course), "Expected a course that the model has.");
  return {served, std::move(queries[0]), course};
}

Work explain_course(const Arguments& args) {
  return [question = read_question(args), depth = args.count("depth", 1, kMaxDepth)]() -> Result {
    Served& served = question.served;
    Explanation found =
        explain(served.catalogue, *served.recommender, question.query, question.course, depth);
    // A course outside the list was only scored, and does not complete anything.
    if (found.rank == 0) found.result.reached = {1};
    return question.worded(std::move(found.result), found.rank == 0 || served.ranker->is_personal())
        .set("rank", static_cast<double>(found.rank))
        .set("block", static_cast<double>(found.block))
        .set("missing", std::move(found.missing))
        .set("sources", std::move(found.sources))
        .set("effects", std::move(found.effects));
  };
}

Work plan_courses(const Arguments& args) {
  const Question question = read_question(args);
  const PlanRequest request{question.course, args.count("steps"),
                            args.count("mostPrerequisites", 0, kMaxPrerequisites)};
  return [question, request]() -> Result {
    Plan found = plan(question.served.catalogue, *question.served.recommender, question.query, request);
    if (found.route.obstacle == Obstacle::kNothing) return question.worded(std::move(found.list), false);
    return Result()
        .set("obstacle", static_cast<double>(found.route.obstacle))
        .set("chain", std::move(found.route.courses));
  };
}

const Operation kExplain("explainCourse", explain_course);
const Operation kPlan("planCourses", plan_courses);

}  // namespace
}  // namespace kgtrail
