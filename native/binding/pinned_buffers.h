#pragma once

#include <napi.h>

#include <memory>
#include <vector>

namespace kgtrail {

// Destroyed on its JavaScript thread, as its references must be.
class PinnedBuffers {
 public:
  std::vector<Napi::Reference<Napi::Value>> arrays;
  std::vector<std::shared_ptr<void>> owned;
  int64_t bytes = 0;
};

// Tells our handles from other addons' external values.
inline constexpr napi_type_tag kHandleTag = {0x6b67747261696c2e, 0x8f3c1d52a7e94b06};

template <class T>
inline constexpr napi_typedarray_type kArrayType = std::is_same_v<T, float>      ? napi_float32_array
                                                   : std::is_same_v<T, double>   ? napi_float64_array
                                                   : std::is_same_v<T, uint32_t> ? napi_uint32_array
                                                   : std::is_same_v<T, int32_t>  ? napi_int32_array
                                                                                 : napi_uint8_array;

}  // namespace kgtrail
