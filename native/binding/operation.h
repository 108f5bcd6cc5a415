// An operation is one function of the addon. It checks its arguments on the JavaScript thread and returns the
// work to do, which addon.cpp runs at once or off the event loop:
//
//   Work transpose_lists(const Arguments& args) {
//     const Lists lists = args.lists("lists", bound);
//     return [=] { return Result().set("values", ...); };
//   }
//   const Operation kTranspose("transposeLists", transpose_lists);
#pragma once

#include <functional>
#include <type_traits>

#include "binding/arguments.h"
#include "binding/result.h"

namespace kgtrail {

// A function that returns a Result or, if it only fills the caller's arrays, nothing.
struct Work : std::function<Result()> {
  using function::function;

  template <class Fill>
  requires std::is_void_v<std::invoke_result_t<Fill>> Work(Fill fill)
      : function([fill = std::move(fill)] {
          fill();
          return Result();
        }) {}
};

// How long the views of the arguments must stay valid: for the call, or while a handle that it returns lives.
enum class Lifetime { kCall, kKept };

// Defining one adds it to the addon.
struct Operation {
  Operation(const char* name, Work (*prepare)(const Arguments&), Lifetime lifetime = Lifetime::kCall);

  const char* name;
  Work (*prepare)(const Arguments&);
  Lifetime lifetime;
};

}  // namespace kgtrail
