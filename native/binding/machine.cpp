#include <array>

#include "binding/operation.h"
#include "core/simd.h"
#include "cuda/runtime/backend.h"

namespace kgtrail {
namespace {

std::string name_of(simd::Level level) {
  return std::array{"baseline", "avx2", "avx512"}[static_cast<size_t>(level)];
}

Work choose_simd(const Arguments& args) {
  if (args.has("limit")) simd::limit(args.choice<simd::Level>("limit", {"baseline", "avx2", "avx512"}));
  return [] {
    return Result().set("detected", name_of(simd::detected())).set("active", name_of(simd::active()));
  };
}

Work find_gpus(const Arguments&) {
  return [] {
    const auto [built, devices, name, problem] = gpu::status();
    return Result()
        .set("built", built)
        .set("devices", static_cast<double>(devices))
        .set(devices > 0 ? "name" : "problem", devices > 0 ? name : problem);
  };
}

const Operation kCuda("cudaStatus", find_gpus);
const Operation kSimd("simd", choose_simd);

}  // namespace
}  // namespace kgtrail
