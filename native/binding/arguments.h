// Checked access to one object of named arguments from JavaScript. Whatever is wrong with one throws an
// InputError that says what was expected, of which argument, and what was received.
#pragma once

#include <js_native_api_types.h>

#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <typeindex>
#include <vector>

#include "core/span.h"

namespace kgtrail {

// Keeps alive the memory behind the views that Arguments gives out, for work that outlasts the call.
class PinnedBuffers;

// A native object that JavaScript holds until it is closed or collected.
struct Handle {
  std::shared_ptr<PinnedBuffers> pinned;
  std::shared_ptr<void> object;
  std::type_index type;
};

// Where each array that a call writes begins and ends. Threads would race on two that overlap.
using Outputs = std::map<uintptr_t, uintptr_t>;

inline constexpr size_t kAnyLength = ~size_t{0};
inline constexpr size_t kMaxCount = 0xfffffff0;

class Arguments {
 public:
  // With `pinned`, shared arrays are pinned and others copied, as their owner could detach them.
  Arguments(napi_env env, napi_value object, PinnedBuffers* pinned, Outputs& outputs,
            std::string prefix = "");

  bool has(const char* name) const;
  Arguments object(const char* name) const;
  std::vector<Arguments> objects(const char* name) const;

  bool flag(const char* name) const;
  size_t count(const char* name, size_t min = 0, size_t max = kMaxCount) const;
  std::vector<uint32_t> counts(const char* name, size_t min, size_t max) const;  // a plain array
  float number(const char* name, double min = -3e38, double max = 3e38) const;
  std::string text(const char* name) const;

  // The enumerator at the same place as the argument's text is in `options`.
  template <class Enum>
  Enum choice(const char* name, std::initializer_list<std::string_view> options) const {
    return static_cast<Enum>(place(name, options));
  }

  // T is float, double, uint8_t, int32_t or uint32_t.
  template <class T>
  Span<const T> array(const char* name, size_t length = kAnyLength) const;
  template <class T>
  Span<T> output(const char* name, size_t length = kAnyLength) const;

  Floats finite(const char* name, size_t length = kAnyLength) const;
  Ids ids(const char* name, size_t bound, size_t length = kAnyLength) const;
  Ids distinct_ids(const char* name, size_t bound, size_t length = kAnyLength) const;
  ConstMatrix matrix(const char* name, size_t rows, size_t cols) const;  // rows may be kAnyLength
  Matrix output_matrix(const char* name, size_t rows, size_t cols) const;
  // They rise from 0 to `total`, and mark out `lists` lists.
  Ids offsets(const char* name, size_t total, size_t lists = kAnyLength) const;
  // An object of offsets and values.
  Lists lists(const char* name, size_t bound, size_t lists = kAnyLength) const;

  // An object that an earlier operation returned. It lives at least as long as this call's work.
  template <class T>
  T& handle(const char* name) const {
    return *static_cast<T*>(open_handle(name, typeid(T)).object.get());
  }
  void close_handle(const char* name) const;

  [[noreturn]] void reject(const char* name, const std::string& expected, const std::string& received) const;

 private:
  napi_value get(const char* name) const;
  size_t place(const char* name, std::initializer_list<std::string_view> options) const;
  size_t whole(const char* name, napi_value value, size_t min, size_t max) const;
  size_t rows_of(const char* name, size_t length, size_t rows, size_t cols) const;
  template <class T>
  Span<T> typed(const char* name, size_t length, bool written) const;
  Handle& find_handle(const char* name) const;
  const Handle& open_handle(const char* name, std::type_index type) const;

  napi_env env_;
  napi_value object_;
  PinnedBuffers* pinned_;
  Outputs* outputs_;
  std::string prefix_;
};

}  // namespace kgtrail
