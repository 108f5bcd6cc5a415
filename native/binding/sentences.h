#pragma once

#include "binding/arguments.h"
#include "cpu/serving/sentences.h"

namespace kgtrail {

// From the object that wordingOf() makes. The catalogue outlives the result.
Sentences read_sentences(const Catalogue& catalogue, const Arguments& wording);

}  // namespace kgtrail
