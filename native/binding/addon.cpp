// Exports every Operation as { sync(args, threads), async(args, threads) }.
#include <new>

#include "binding/operation.h"
#include "binding/pinned_buffers.h"
#include "core/error.h"
#include "core/parallel.h"

namespace kgtrail {
namespace {

std::vector<Operation>& operations() {
  static std::vector<Operation> all;
  return all;
}

// src/engine/addon.ts turns the code into an InputError.
Napi::Error translate(Napi::Env env, const std::exception_ptr& thrown) {
  const auto input_error = [&](const char* message) {
    auto error = Napi::Error::New(env, message);
    error.Set("code", "KGTRAIL_INPUT");
    return error;
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const Napi::Error& error) {
    return error;
  } catch (const InputError& error) {
    return input_error(error.what());
  } catch (const std::bad_alloc&) {
    return input_error("There is not enough memory for this input.");
  } catch (const std::exception& error) {
    return Napi::Error::New(env, error.what());
  }
}

class Call {
 public:
  Call(const Napi::CallbackInfo& info, bool outlasts) {
    const Operation& operation = *static_cast<const Operation*>(info.Data());
    require(info[0].IsObject() && info[1].IsNumber(), "Expected an object of arguments and a thread count.");
    if (outlasts || operation.lifetime == Lifetime::kKept) pinned_ = std::make_shared<PinnedBuffers>();
    threads_ = info[1].As<Napi::Number>().Uint32Value();
    Outputs outputs;
    work_ = operation.prepare(Arguments(info.Env(), info[0], pinned_.get(), outputs));
  }

  void run() {
    const ComputeScope scope(threads_);
    result_ = work_();
  }

  Napi::Value finish(Napi::Env env) { return {env, std::move(result_).to_javascript(env, pinned_)}; }

 private:
  std::shared_ptr<PinnedBuffers> pinned_;
  size_t threads_;
  Work work_;
  Result result_;
};

class AsyncCall : public Napi::AsyncWorker {
 public:
  AsyncCall(Napi::Env env, Call call) : AsyncWorker(env, "kgtrail"), call_(std::move(call)), outcome_(env) {}

  Napi::Promise promise() const { return outcome_.Promise(); }

 private:
  void Execute() override {
    try {
      call_.run();
    } catch (const std::exception&) {
      thrown_ = std::current_exception();
    }
  }

  void OnOK() override {
    try {
      if (thrown_) std::rethrow_exception(thrown_);
      outcome_.Resolve(call_.finish(Env()));
    } catch (const std::exception&) {
      outcome_.Reject(translate(Env(), std::current_exception()).Value());
    }
  }

  Call call_;
  Napi::Promise::Deferred outcome_;
  std::exception_ptr thrown_;
};

Napi::Value call_sync(const Napi::CallbackInfo& info) try {
  Call call(info, false);
  call.run();
  return call.finish(info.Env());
} catch (const std::exception&) {
  throw translate(info.Env(), std::current_exception());
}

Napi::Value call_async(const Napi::CallbackInfo& info) try {
  auto* worker = new AsyncCall(info.Env(), Call(info, true));  // deletes itself when done
  worker->Queue();
  return worker->promise();
} catch (const std::exception&) {
  throw translate(info.Env(), std::current_exception());
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  for (Operation& operation : operations()) {
    auto forms = Napi::Object::New(env);
    forms.Set("sync", Napi::Function::New<call_sync>(env, operation.name, &operation));
    forms.Set("async", Napi::Function::New<call_async>(env, operation.name, &operation));
    exports.Set(operation.name, forms);
  }
  return exports;
}

Work close_handle(const Arguments& args) {
  args.close_handle("handle");
  return [] { return Result(); };
}

const Operation kClose("close", close_handle);

}  // namespace

Operation::Operation(const char* name, Work (*prepare)(const Arguments&), Lifetime lifetime)
    : name(name), prepare(prepare), lifetime(lifetime) {
  operations().push_back(*this);
}

NODE_API_MODULE(kgtrail, initialise)

}  // namespace kgtrail
