// Compiles one kernel source once for each instruction set, in the namespaces baseline, avx2 and avx512:
//
//   #define KGTRAIL_SIMD_SOURCE "cpu/kernels/gemm.simd.h"
//   #include "core/simd_targets.h"
//   ... KGTRAIL_SIMD(multiply_tile)(a, b, c);
//
// The source holds bare functions written on simd_vector.h. It includes nothing itself, or shared inline code
// would be built for an instruction set that the processor may lack.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "core/simd.h"
#include "core/span.h"

#if defined(__x86_64__)
// GCC 12 warns of the deliberately undefined vectors in its own header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

#define KGTRAIL_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define KGTRAIL_PUSH_TARGET(features) \
  KGTRAIL_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define KGTRAIL_POP_TARGET KGTRAIL_PRAGMA(clang attribute pop)
#else
#define KGTRAIL_PUSH_TARGET(features) KGTRAIL_PRAGMA(GCC push_options) KGTRAIL_PRAGMA(GCC target(features))
#define KGTRAIL_POP_TARGET KGTRAIL_PRAGMA(GCC pop_options)
#endif

namespace kgtrail {
namespace {

namespace baseline {
#define KGTRAIL_LANES 4
#include "core/simd_vector.h"
#include KGTRAIL_SIMD_SOURCE
#undef KGTRAIL_LANES
}  // namespace baseline

#if defined(__x86_64__)
KGTRAIL_PUSH_TARGET("avx2,fma")
namespace avx2 {
#define KGTRAIL_LANES 8
#include "core/simd_vector.h"
#include KGTRAIL_SIMD_SOURCE
#undef KGTRAIL_LANES
}  // namespace avx2
KGTRAIL_POP_TARGET

KGTRAIL_PUSH_TARGET("avx2,fma,avx512f,avx512vl,avx512dq,avx512bw")
namespace avx512 {
#define KGTRAIL_LANES 16
#include "core/simd_vector.h"
#include KGTRAIL_SIMD_SOURCE
#undef KGTRAIL_LANES
}  // namespace avx512
KGTRAIL_POP_TARGET
#endif

}  // namespace
}  // namespace kgtrail

#undef KGTRAIL_SIMD_SOURCE
