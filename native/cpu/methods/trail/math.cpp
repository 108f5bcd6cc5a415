#include "cpu/methods/trail/math.h"

#define KGTRAIL_SIMD_SOURCE "cpu/methods/trail/math.simd.h"
#include "core/simd_targets.h"

namespace kgtrail {

void pool_leave_one_out(History history, ConstMatrix rows, float decay, Matrix pools) {
  KGTRAIL_SIMD(pool_leave_one_out)(history, rows, decay, pools);
}

void compress(Matrix values, const float* gains) { KGTRAIL_SIMD(compress)(values, gains); }

}  // namespace kgtrail
