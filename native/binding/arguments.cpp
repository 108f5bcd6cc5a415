#include "binding/arguments.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "binding/pinned_buffers.h"
#include "core/error.h"

namespace kgtrail {
namespace {

constexpr size_t kMaxPlainArray = 1 << 20;

std::string spell(double number) {
  std::ostringstream text;
  text.precision(10);
  text << number;
  return text.str();
}

std::string array_name(napi_typedarray_type type) {
  switch (type) {
    case napi_float32_array:
      return "a Float32Array";
    case napi_float64_array:
      return "a Float64Array";
    case napi_uint32_array:
      return "a Uint32Array";
    case napi_int32_array:
      return "an Int32Array";
    case napi_uint8_array:
      return "a Uint8Array";
    default:
      return "another kind of typed array";
  }
}

std::string describe(const Napi::Value& value) {
  if (value.IsNumber()) return spell(value.As<Napi::Number>().DoubleValue());
  if (value.IsString()) return '"' + value.As<Napi::String>().Utf8Value().substr(0, 60) + '"';
  if (value.IsTypedArray()) return array_name(value.As<Napi::TypedArray>().TypedArrayType());
  if (value.IsArray()) return "a plain array";
  if (value.IsUndefined() || value.IsNull()) return "nothing";
  return value.IsBoolean() ? "a boolean" : "an object";
}

Napi::Array plain_array(const Arguments& args, const char* name, const Napi::Value& value) {
  if (!value.IsArray()) args.reject(name, "an array", describe(value));
  const auto array = value.As<Napi::Array>();
  if (array.Length() > kMaxPlainArray) args.reject(name, "a shorter array", spell(array.Length()) + " items");
  return array;
}

}  // namespace

Arguments::Arguments(napi_env env, napi_value object, PinnedBuffers* pinned, Outputs& outputs,
                     std::string prefix)
    : env_(env), object_(object), pinned_(pinned), outputs_(&outputs), prefix_(std::move(prefix)) {}

void Arguments::reject(const char* name, const std::string& expected, const std::string& received) const {
  throw InputError("Expected " + expected + " for " + prefix_ + name + " but received " + received + ".");
}

napi_value Arguments::get(const char* name) const { return Napi::Object(env_, object_).Get(name); }

bool Arguments::has(const char* name) const { return !Napi::Value(env_, get(name)).IsUndefined(); }

Arguments Arguments::object(const char* name) const {
  const Napi::Value value(env_, get(name));
  if (!value.IsObject()) reject(name, "an object", describe(value));
  return {env_, value, pinned_, *outputs_, prefix_ + name + "."};
}

std::vector<Arguments> Arguments::objects(const char* name) const {
  const Napi::Array array = plain_array(*this, name, {env_, get(name)});
  std::vector<Arguments> items;
  for (uint32_t i = 0, length = array.Length(); i < length; ++i) {
    const Napi::Value item = array.Get(i);
    if (!item.IsObject()) reject(name, "an array of objects", describe(item));
    items.emplace_back(env_, item, pinned_, *outputs_, prefix_ + name + "[" + std::to_string(i) + "].");
  }
  return items;
}

bool Arguments::flag(const char* name) const {
  const Napi::Value value(env_, get(name));
  if (!value.IsBoolean()) reject(name, "true or false", describe(value));
  return value.As<Napi::Boolean>();
}

size_t Arguments::whole(const char* name, napi_value raw, size_t min, size_t max) const {
  const Napi::Value value(env_, raw);
  const double number = value.IsNumber() ? value.As<Napi::Number>().DoubleValue() : NAN;
  if (!(number >= min && number <= max && number == std::floor(number))) {
    reject(name, "a whole number from " + spell(min) + " to " + spell(max), describe(value));
  }
  return static_cast<size_t>(number);
}

size_t Arguments::count(const char* name, size_t min, size_t max) const {
  return whole(name, get(name), min, max);
}

std::vector<uint32_t> Arguments::counts(const char* name, size_t min, size_t max) const {
  const Napi::Array array = plain_array(*this, name, {env_, get(name)});
  std::vector<uint32_t> values(array.Length());
  for (uint32_t i = 0; i < values.size(); ++i) values[i] = whole(name, array.Get(i), min, max);
  return values;
}

float Arguments::number(const char* name, double min, double max) const {
  const Napi::Value value(env_, get(name));
  const double number = value.IsNumber() ? value.As<Napi::Number>().DoubleValue() : NAN;
  if (!(number >= min && number <= max)) {
    reject(name, "a number from " + spell(min) + " to " + spell(max), describe(value));
  }
  return static_cast<float>(number);
}

std::string Arguments::text(const char* name) const {
  const Napi::Value value(env_, get(name));
  if (!value.IsString()) reject(name, "a string", describe(value));
  return value.As<Napi::String>();
}

size_t Arguments::place(const char* name, std::initializer_list<std::string_view> options) const {
  const std::string given = text(name);
  const auto* found = std::find(options.begin(), options.end(), given);
  if (found != options.end()) return found - options.begin();
  std::string expected;
  for (const std::string_view option : options)
    expected.append(expected.empty() ? "one of " : ", ") += option;
  reject(name, expected, describe({env_, get(name)}));
}

template <class T>
Span<T> Arguments::typed(const char* name, size_t length, bool written) const {
  const Napi::Value value(env_, get(name));
  napi_typedarray_type type{};
  size_t size = 0;
  void* data = nullptr;
  napi_value buffer = nullptr;
  if (napi_get_typedarray_info(env_, value, &type, &size, &data, &buffer, nullptr) != napi_ok ||
      type != kArrayType<T>) {
    reject(name, array_name(kArrayType<T>), describe(value));
  }
  if (length != kAnyLength && size != length) reject(name, spell(length) + " values", spell(size));
  if (size > kMaxCount) reject(name, "at most " + spell(kMaxCount) + " values", spell(size));

  const Span<T> view(static_cast<T*>(data), size);
  if (pinned_ == nullptr) return view;
  pinned_->bytes += view.size_bytes();
  if (!Napi::Value(env_, buffer).IsArrayBuffer()) {
    pinned_->arrays.push_back(Napi::Persistent(value));
    return view;
  }
  if (written) reject(name, "an array on a SharedArrayBuffer", "one on an ArrayBuffer");
  const auto copy = std::make_shared<std::vector<T>>(view.begin(), view.end());
  pinned_->owned.push_back(copy);
  return *copy;
}

template <class T>
Span<const T> Arguments::array(const char* name, size_t length) const {
  return typed<T>(name, length, false);
}

template <class T>
Span<T> Arguments::output(const char* name, size_t length) const {
  const Span<T> values = typed<T>(name, length, true);
  if (values.empty()) return values;
  const auto begin = reinterpret_cast<uintptr_t>(values.data()), end = begin + values.size_bytes();
  const auto after = outputs_->lower_bound(end);
  if (after != outputs_->begin() && std::prev(after)->second > begin) {
    reject(name, "memory of its own", "some that another output has");
  }
  outputs_->emplace_hint(after, begin, end);
  return values;
}

template Span<const float> Arguments::array(const char*, size_t) const;
template Span<const double> Arguments::array(const char*, size_t) const;
template Span<const uint8_t> Arguments::array(const char*, size_t) const;
template Span<const int32_t> Arguments::array(const char*, size_t) const;
template Span<const uint32_t> Arguments::array(const char*, size_t) const;
template Span<float> Arguments::output(const char*, size_t) const;
template Span<double> Arguments::output(const char*, size_t) const;
template Span<uint8_t> Arguments::output(const char*, size_t) const;
template Span<int32_t> Arguments::output(const char*, size_t) const;
template Span<uint32_t> Arguments::output(const char*, size_t) const;

// These scans have no early exit, so that they vectorise: a model's tables run to gigabytes.

Floats Arguments::finite(const char* name, size_t length) const {
  const Floats values = array<float>(name, length);
  uint32_t faults = 0;
  for (const float value : values) faults += !std::isfinite(value);
  if (faults != 0) reject(name, "finite numbers", "NaN or infinity");
  return values;
}

Ids Arguments::ids(const char* name, size_t bound, size_t length) const {
  const Ids values = array<uint32_t>(name, length);
  const auto limit = static_cast<uint32_t>(std::min<size_t>(bound, kNone));
  uint32_t faults = 0;
  for (const uint32_t value : values) faults += value >= limit;
  if (faults != 0) {
    reject(name, "values below " + spell(limit), spell(*std::max_element(values.begin(), values.end())));
  }
  return values;
}

Ids Arguments::distinct_ids(const char* name, size_t bound, size_t length) const {
  const Ids values = ids(name, bound, length);
  std::vector<bool> seen(bound);
  for (const uint32_t value : values) {
    if (seen[value]) reject(name, "distinct values", spell(value) + " twice");
    seen[value] = true;
  }
  return values;
}

Ids Arguments::offsets(const char* name, size_t total, size_t lists) const {
  const Ids values = array<uint32_t>(name, lists == kAnyLength ? kAnyLength : lists + 1);
  uint32_t falls = 0;
  for (size_t i = 1; i < values.size(); ++i) falls += values[i] < values[i - 1];
  if (values.empty() || values.front() != 0 || values.back() != total || falls != 0) {
    reject(name, "offsets that rise from 0 to " + spell(total), "others");
  }
  return values;
}

Lists Arguments::lists(const char* name, size_t bound, size_t lists) const {
  const Arguments parts = object(name);
  const Ids values = parts.ids("values", bound);
  return {parts.offsets("offsets", values.size(), lists), values};
}

size_t Arguments::rows_of(const char* name, size_t length, size_t rows, size_t cols) const {
  if (rows == kAnyLength) {
    if (cols == 0 || length % cols != 0) reject(name, "rows of " + spell(cols) + " values", spell(length));
    return length / cols;
  }
  size_t expected = 0;
  if (__builtin_mul_overflow(rows, cols, &expected) || length != expected) {
    reject(name, spell(rows) + " x " + spell(cols) + " values", spell(length));
  }
  return rows;
}

ConstMatrix Arguments::matrix(const char* name, size_t rows, size_t cols) const {
  const Floats values = array<float>(name);
  return {values.data(), rows_of(name, values.size(), rows, cols), cols};
}

Matrix Arguments::output_matrix(const char* name, size_t rows, size_t cols) const {
  const Span<float> values = output<float>(name);
  return {values.data(), rows_of(name, values.size(), rows, cols), cols};
}

Handle& Arguments::find_handle(const char* name) const {
  const Napi::Value value(env_, get(name));
  if (!value.IsExternal() || !value.As<Napi::External<Handle>>().CheckTypeTag(&kHandleTag)) {
    reject(name, "a native object", describe(value));
  }
  return *value.As<Napi::External<Handle>>().Data();
}

const Handle& Arguments::open_handle(const char* name, std::type_index type) const {
  const Handle& handle = find_handle(name);
  if (!handle.object) reject(name, "an open object", "one that was closed");
  if (handle.type != type) reject(name, "a native object of its kind", "one of another kind");
  if (pinned_ != nullptr) pinned_->owned.push_back(std::make_shared<Handle>(handle));
  return handle;
}

void Arguments::close_handle(const char* name) const {
  Handle& handle = find_handle(name);
  handle.object.reset();
  handle.pinned.reset();
}

}  // namespace kgtrail
