// How a method's ranker joins the addon:
//
//   RankerBuilder read_star(const Catalogue& catalogue, const Arguments& model) { ... }
//   const RankerKind kStar("star", read_star);
#pragma once

#include <functional>
#include <memory>

#include "binding/arguments.h"
#include "cpu/serving/catalogue.h"
#include "cpu/serving/ranker.h"

namespace kgtrail {

// Runs off the event loop, so this is where weights are folded and packed.
using RankerBuilder = std::function<std::unique_ptr<Ranker>()>;

// `model` has `tensors` and `config`, which come from a file and must all be checked, and `device`. The
// catalogue and the views of the tensors outlive the ranker.
using RankerReader = RankerBuilder (*)(const Catalogue& catalogue, const Arguments& model);

enum class Devices { kCpu, kCpuAndCuda };

// Defining one registers it.
struct RankerKind {
  RankerKind(const char* name, RankerReader read, Devices devices = Devices::kCpu);

  const char* name;
  RankerReader read;
  Devices devices;
};

// Checks `model`, which names its `ranker` besides.
RankerBuilder read_ranker(const Catalogue& catalogue, const Arguments& model);

// The argument `histories`: lists of courses, with their `ties` if they have any.
Histories read_histories(const Arguments& args, size_t courses, size_t count = kAnyLength);

// From the object that catalogueOf() makes.
Catalogue read_catalogue(const Arguments& arrays);

}  // namespace kgtrail
