// The GPU's memory: heap blocks of their exact size, so that AddressSanitizer sees every overrun.
#include <map>
#include <mutex>
#include <vector>

#include "cuda_runtime.h"

namespace {

std::mutex mutex;
std::map<const char*, std::vector<char>, std::greater<>> blocks;
size_t used = 0;

bool on_gpu(const void* address) {
  const auto* const byte = static_cast<const char*>(address);
  const auto block = blocks.lower_bound(byte);
  return block != blocks.end() && byte < block->first + block->second.size();
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  if (emulation::gpu.driver < 13000) return cudaErrorInsufficientDriver;
  *count = emulation::gpu.devices;
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const std::lock_guard lock(mutex);
  *total = emulation::gpu.memory;
  *free = *total - used;
  return cudaSuccess;
}

cudaError_t cudaMallocAsync(void** block, size_t bytes, cudaStream_t) {
  const std::lock_guard lock(mutex);
  if (used + bytes > emulation::gpu.memory) return cudaErrorMemoryAllocation;
  std::vector<char> memory(bytes,
                           -1);  // NaN, and an index out of every range, to whatever reads it unwritten
  char* const start = memory.data();
  blocks[start] = std::move(memory);
  used += bytes;
  *block = start;
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void* block, cudaStream_t) {
  const std::lock_guard lock(mutex);
  used -= blocks.extract(static_cast<char*>(block)).mapped().size();
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t) {
  const std::lock_guard lock(mutex);
  const bool upwards = kind == cudaMemcpyHostToDevice;
  if (on_gpu(to) != upwards || on_gpu(from) == upwards) return cudaErrorInvalidValue;
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}
