// The losses and the optimiser.
#include "binding/operation.h"
#include "cpu/tensor/adam.h"
#include "cpu/tensor/losses.h"

namespace kgtrail {
namespace {

Work find_cross_entropy(const Arguments& args) {
  LabelledLogits batch;
  const size_t cols = args.count("cols", 1);
  batch.targets = args.lists("targets", cols);
  if (args.has("weights")) batch.weights = args.array<float>("weights", batch.targets.values.size());
  const size_t rows = batch.targets.size();
  batch.logits = args.matrix("logits", rows, cols);
  if (args.has("corrections")) batch.corrections = args.array<float>("corrections", cols);
  batch.masked = args.lists("masked", cols, rows);
  const Span<float> losses = args.output<float>("losses", rows);
  const Matrix slopes = args.output_matrix("slopes", rows, cols);
  return [=] { cross_entropy(batch, losses, slopes); };
}

Work find_softmax(const Arguments& args) {
  const ConstMatrix logits = args.matrix("logits", kAnyLength, args.count("cols", 1));
  const Matrix out = args.output_matrix("out", logits.rows, logits.cols);
  return [=] { softmax_rows(logits, out); };
}

Work log_softmax(const Arguments& args) {
  const Floats logits = args.array<float>("logits");
  const Ids offsets = args.offsets("offsets", logits.size());
  const Span<float> out = args.output<float>("out", logits.size());
  return [=] { segment_log_softmax(logits, offsets, out); };
}

Work log_softmax_gradient(const Arguments& args) {
  const Floats out = args.array<float>("out");
  const Floats d_out = args.array<float>("dOut", out.size());
  const Ids offsets = args.offsets("offsets", out.size());
  const Span<float> d_logits = args.output<float>("dLogits", out.size());
  return [=] { segment_log_softmax_gradient(out, d_out, offsets, d_logits); };
}

AdamPart read_part(const Arguments& args) {
  AdamPart part;
  const size_t dim = args.count("dim", 1);
  part.values = args.output_matrix("values", kAnyLength, dim);
  part.mean = args.output_matrix("mean", part.values.rows, dim);
  part.square = args.output_matrix("square", part.values.rows, dim);
  if (args.has("rows")) part.rows = args.distinct_ids("rows", part.values.rows);
  part.gradient = args.matrix("gradient", part.rows ? part.rows->size() : part.values.rows, dim);
  return part;
}

Work adam(const Arguments& args) {
  std::vector<AdamPart> parts;
  for (const Arguments& part : args.objects("parts")) parts.push_back(read_part(part));
  const AdamSettings settings{.step = args.count("step", 1),
                              .learning_rate = args.number("learningRate", 0),
                              .weight_decay = args.number("weightDecay", 0)};
  return [=] { return Result().set("norm", adam_step(parts, settings)); };
}

Work blend_arrays(const Arguments& args) {
  const Span<float> target = args.output<float>("target");
  const Floats source = args.array<float>("source", target.size());
  const float share = args.number("share", 0, 1);
  return [=] { blend(target, source, share); };
}

const Operation kCrossEntropy("crossEntropy", find_cross_entropy);
const Operation kSoftmax("softmaxRows", find_softmax);
const Operation kLogSoftmax("segmentLogSoftmax", log_softmax);
const Operation kLogSoftmaxGradient("segmentLogSoftmaxGradient", log_softmax_gradient);
const Operation kAdam("adamStep", adam);
const Operation kBlend("blend", blend_arrays);

}  // namespace
}  // namespace kgtrail
