#pragma once

#include "cpu/methods/transe/courses.h"

namespace kgtrail {

// TransE alone, as a baseline: it scores every allowed course, and offers the best that have a path.
std::unique_ptr<Ranker> make_transe_ranker(const Catalogue& catalogue, const CourseEmbeddings& embeddings);

}  // namespace kgtrail
