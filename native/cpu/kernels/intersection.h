#pragma once

#include "core/span.h"

namespace kgtrail {

// How many ids two ascending lists of distinct ids share.
uint32_t count_common(Ids first, Ids second);

}  // namespace kgtrail
