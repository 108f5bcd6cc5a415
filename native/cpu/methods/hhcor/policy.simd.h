#include "cpu/kernels/activation.simd.h"

void squash(float* values, size_t count) {
  for_lanes(count, [&](auto at) { at.store(values, activate(Activation::kTanh, at.load(values))); });
}

void add_times(float* sum, float factor, const float* values, size_t count) {
  add_scaled(sum, factor, values, count);
}
