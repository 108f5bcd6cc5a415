#pragma once

#include <memory>

#include "cpu/methods/star/ranker.h"

namespace kgtrail::gpu {

// StAR's ranker with its search on the GPU. Scores and reasons stay with the host's threads.
std::unique_ptr<Ranker> make_star_ranker(const Catalogue& catalogue, const StarModel& model);

}  // namespace kgtrail::gpu
