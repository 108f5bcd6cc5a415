// Each case gives one input to the CPU's code and to the GPU's, and compares. The CPU's side is held to
// plain oracles, at the same sizes, by the tests in test/engine and test/methods/star.
#pragma once

#include <cmath>
#include <deque>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>

#include "core/random.h"
#include "core/span.h"

namespace kgtrail::test {

// Defining one registers it.
struct Case {
  Case(const char* name, void (*run)());
};

inline void expect(bool condition, const std::string& what) {
  if (!condition) throw std::logic_error(what);
}

inline void expect_close(Floats gpu, Floats cpu, const std::string& what) {
  expect(gpu.size() == cpu.size(), what + " differ in number");
  for (size_t i = 0; i < cpu.size(); ++i) {
    if (std::isnan(gpu[i]) && std::isnan(cpu[i])) continue;
    if (std::abs(gpu[i] - cpu[i]) <= 2e-4f * std::max(1.0f, std::abs(cpu[i]))) continue;
    expect(false, what + "[" + std::to_string(i) + "] is " + std::to_string(gpu[i]) + ", not " +
                      std::to_string(cpu[i]));
  }
}

// The type must be Error itself, since an InputError is a runtime_error too.
template <class Error, class Call>
void expect_error(const std::string& words, Call call) {
  try {
    call();
  } catch (const std::runtime_error& error) {
    const std::string message = error.what();
    return expect(typeid(error) == typeid(Error) && message.find(words) != std::string::npos, message);
  }
  expect(false, "no error about " + words);
}

inline Floats values_of(ConstMatrix matrix) { return {matrix.data, matrix.rows * matrix.cols}; }

// Seeded inputs, and the memory behind their views.
class Samples {
 public:
  uint32_t below(size_t bound) { return random_.below(bound); }

  Matrix matrix(size_t rows, size_t cols, float scale = 1) {
    std::vector<float>& values = floats_.emplace_back(rows * cols);
    for (float& value : values) value = scale * (2 * random_.uniform() - 1);
    return {values.data(), rows, cols};
  }

  // Small powers of two, whose sums of products are exact on any device, and so tie in the same places.
  Matrix exact_matrix(size_t rows, size_t cols) {
    const Matrix result = matrix(rows, cols);
    for (float& value : floats_.back())
      value = std::copysign(1.0f / static_cast<float>(1 << below(3)), value);
    return result;
  }

  Floats floats(size_t count) { return values_of(matrix(count, 1)); }

  Span<uint32_t> ids(size_t count, size_t bound) {
    std::vector<uint32_t>& values = ids_.emplace_back(count);
    for (uint32_t& value : values) value = below(bound);
    return values;
  }

 private:
  Random random_{1};
  std::deque<std::vector<float>> floats_;
  std::deque<std::vector<uint32_t>> ids_;
};

}  // namespace kgtrail::test
