#include <algorithm>
#include <stdexcept>
#include <string>

#include "core/error.h"
#include "cuda/runtime/backend.h"
#include "cuda/runtime/device.cuh"

namespace kgtrail::gpu {
namespace {

// Larger batches are no faster, and this keeps every count within 31 bits.
constexpr double kMostBatchBytes = 4e9;

// What the user can put right; null for a fault of the GPU or of this code.
const char* remedy_for(cudaError_t error) {
  int driver = 0;
  switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return cudaDriverGetVersion(&driver) == cudaSuccess && driver > 0
                 ? "The NVIDIA driver is too old for this build's CUDA. Update it, or use the device cpu."
                 : "No NVIDIA driver was found. Install one, or use the device cpu.";
    case cudaErrorNoDevice:
      return "The NVIDIA driver found no GPU. Check CUDA_VISIBLE_DEVICES, or use the device cpu.";
    case cudaErrorNoKernelImageForDevice:
      return "The GPU is too old: kgtrail needs compute capability 7.5 or later. Use the device cpu.";
    case cudaErrorMemoryAllocation:
      return "The GPU has too little free memory for this input. Free some, or use the device cpu.";
    default:
      return nullptr;
  }
}

size_t count_devices() {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  if (count == 0) check(cudaErrorNoDevice);
  return count;
}

cudaMemPool_t memory_pool() {
  cudaMemPool_t pool = nullptr;
  check(cudaDeviceGetDefaultMemPool(&pool, 0));
  return pool;
}

}  // namespace

void check(cudaError_t result) {
  if (result == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or CUB would report it again in a later call
  if (const char* remedy = remedy_for(result)) throw InputError(remedy);
  throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(result) + ".");
}

Status status() {
  try {
    const size_t devices = count_devices();
    cudaDeviceProp gpu{};
    check(cudaGetDeviceProperties(&gpu, 0));
    return {true, devices, gpu.name, ""};
  } catch (const std::runtime_error& error) {
    return {true, 0, "", error.what()};
  }
}

std::unique_lock<std::mutex> claim_gpu() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  count_devices();
  // The pool keeps one batch's memory for the next, since getting it from the driver takes milliseconds.
  auto kept = static_cast<uint64_t>(kMostBatchBytes);
  check(cudaMemPoolSetAttribute(memory_pool(), cudaMemPoolAttrReleaseThreshold, &kept));
  return lock;
}

size_t batch_that_fits(size_t items, double bytes, const char* too_large) {
  require(bytes <= kMostBatchBytes, too_large);
  size_t free = 0, total = 0;
  uint64_t pooled = 0, used = 0;
  check(cudaMemGetInfo(&free, &total));
  check(cudaMemPoolGetAttribute(memory_pool(), cudaMemPoolAttrReservedMemCurrent, &pooled));
  check(cudaMemPoolGetAttribute(memory_pool(), cudaMemPoolAttrUsedMemCurrent, &used));
  // Half, to leave room for sorting and for the results.
  const double budget = std::min(static_cast<double>(free + pooled - used) / 2, kMostBatchBytes);
  if (bytes > budget) check(cudaErrorMemoryAllocation);
  return static_cast<size_t>(std::clamp<double>(items, 1, budget / std::max(bytes, 1.0)));
}

void finish_work() { check(cudaStreamSynchronize(cudaStreamPerThread)); }

void* Arena::allocate(size_t bytes) {
  if (bytes == 0) return nullptr;
  void* block = nullptr;
  check(cudaMallocAsync(&block, bytes, cudaStreamPerThread));
  std::unique_ptr<void, Free> owned(block);
  return blocks_.emplace_back(std::move(owned)).get();
}

void Arena::Free::operator()(void* block) const {
  // A destructor cannot throw. This fails only as the process ends, or on a GPU whose next call will fail
  // too.
  if (cudaFreeAsync(block, cudaStreamPerThread) != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace kgtrail::gpu
