#include "binding/result.h"

#include <algorithm>

#include "binding/pinned_buffers.h"
#include "core/pieces.h"

namespace kgtrail {
namespace {

// What a value takes of a buffer that it shares, in whole words so that the next is aligned.
struct SharedBytes {
  size_t operator()(const auto&) const { return 0; }

  template <class T>
  requires std::is_arithmetic_v<T> size_t operator()(const std::vector<T>& values) const {
    return pieces(values.size() * sizeof(T), sizeof(double)) * sizeof(double);
  }
};

struct Converter {
  Napi::Env env;
  const std::shared_ptr<PinnedBuffers>& pinned;
  Napi::ArrayBuffer buffer;  // for every typed array, unless it is empty
  size_t offset;

  Napi::Value operator()(double number) const { return Napi::Number::New(env, number); }
  Napi::Value operator()(bool flag) const { return Napi::Boolean::New(env, flag); }
  Napi::Value operator()(const std::string& text) const { return Napi::String::New(env, text); }

  Napi::Value operator()(const std::vector<Utf16Texts>& parts) const {
    auto array = Napi::Array::New(env);
    uint32_t count = 0;
    for (const auto& [units, ends] : parts) {
      for (size_t i = 0, begin = 0; i < ends.size(); begin = ends[i++]) {
        // As a Value, since Set() would take a String through UTF-8 and back.
        const Napi::Value text = Napi::String::New(env, units.data() + begin, ends[i] - begin);
        array.Set(count++, text);
      }
    }
    return array;
  }

  template <class T>
  Napi::Value operator()(std::vector<T> values) const {
    auto array = buffer.IsEmpty()
                     ? Napi::TypedArrayOf<T>::New(env, values.size(), kArrayType<T>)
                     : Napi::TypedArrayOf<T>::New(env, values.size(), buffer, offset, kArrayType<T>);
    std::copy(values.begin(), values.end(), array.Data());
    return array;
  }

  Napi::Value operator()(Handle handle) const {
    handle.pinned = pinned;
    // V8 does not count shared memory, so it would see no reason to collect a dropped model.
    const int64_t bytes = pinned ? pinned->bytes : 0;
    Napi::MemoryManagement::AdjustExternalMemory(env, bytes);
    const auto finalise = [bytes](Napi::Env owner, Handle* collected) {
      delete collected;
      Napi::MemoryManagement::AdjustExternalMemory(owner, -bytes);
    };
    auto external = Napi::External<Handle>::New(env, new Handle(std::move(handle)), finalise);
    external.TypeTag(&kHandleTag);
    return external;
  }
};

}  // namespace

void Result::set(const char* name, Value value) & { fields_.emplace_back(name, std::move(value)); }

Result&& Result::set(const char* name, Value value) && {
  set(name, std::move(value));
  return std::move(*this);
}

Result&& Result::in_one_buffer() && {
  one_buffer_ = true;
  return std::move(*this);
}

napi_value Result::to_javascript(napi_env env, const std::shared_ptr<PinnedBuffers>& pinned) && {
  if (fields_.empty()) return Napi::Env(env).Undefined();
  auto object = Napi::Object::New(env);
  size_t bytes = 0;
  for (const auto& [name, value] : fields_) bytes += std::visit(SharedBytes(), value);
  Converter converter{env, pinned, one_buffer_ ? Napi::ArrayBuffer::New(env, bytes) : Napi::ArrayBuffer(), 0};
  for (auto& [name, value] : fields_) {
    const size_t next = converter.offset + std::visit(SharedBytes(), value);
    object.Set(name, std::visit(converter, std::move(value)));
    converter.offset = next;
  }
  return object;
}

}  // namespace kgtrail
