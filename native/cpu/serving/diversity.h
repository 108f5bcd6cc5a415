#pragma once

#include <vector>

#include "cpu/serving/catalogue.h"

namespace kgtrail {

// Picks k places in `ranked` (courses, best first), greedily trading rank against repeats of one attribute
// value. `diversity` runs from 0, rank alone, to 1, repeats alone. The places come in the order picked,
// so fewer picks are the start of more.
std::vector<size_t> pick_diverse(const Catalogue& catalogue, Ids ranked, size_t k, float diversity);

}  // namespace kgtrail
