// Exact nearest neighbours by cosine.
#pragma once

#include "core/span.h"

namespace kgtrail {

// Fills row q of `ids` and `scores` with the vectors nearest to query q, in the order of rank_key. They have
// at most as many columns as there are vectors. Throws an InputError if a value is not finite.
void cosine_top_n(ConstMatrix vectors, ConstMatrix queries, MatrixView<uint32_t> ids, Matrix scores);

// Refuses the argument `name` unless unit_scale() was a number for each of its rows.
void require_scalable(bool scalable, const char* name);

}  // namespace kgtrail
