#pragma once

#include "cpu/methods/trail/features.h"

namespace kgtrail {

// The ranker's features for each history's courses, a row for each, on all threads.
void training_features(const TrailSources& sources, const Histories& histories, const Lists& courses,
                       Matrix rows);

}  // namespace kgtrail
