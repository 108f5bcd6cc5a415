#include "cpu/methods/trail/training_features.h"

#include <memory>

#include "core/parallel.h"

namespace kgtrail {

void training_features(const TrailSources& sources, const Histories& histories, const Lists& courses,
                       Matrix rows) {
  const ResidualNetwork encoder(sources.encoder.network);
  std::vector<std::unique_ptr<TrailFeatures>> workspaces(thread_limit());
  parallel_for(histories.size(), 32, [&](Chunk chunk) {
    std::unique_ptr<TrailFeatures>& features = workspaces[chunk.slot];
    if (!features) features = std::make_unique<TrailFeatures>(sources, encoder);
    std::vector<History> batch;
    for (size_t i = chunk.begin; i < chunk.end; ++i) batch.push_back(histories[i]);
    features->prepare(batch);
    for (size_t i = chunk.begin; i < chunk.end; ++i) {
      features->compute(i - chunk.begin, courses[i], rows.row_range(courses.offsets[i], courses.length(i)));
    }
  });
}

}  // namespace kgtrail
