// What the actor's loss needs of each state's distribution, forward and backward, in one pass over its
// actions.
#pragma once

#include "core/span.h"

namespace kgtrail {

// A self-loop, if a state has one, comes last among its actions.
struct Decisions {
  ConstMatrix embeddings;
  Lists actions;  // each state's nodes; never none
  Ids relations;  // parallel to actions.values
  Ids chosen;     // for each state, a place among its actions
};

// terms is (states, 2): the log-probability of the chosen action, and the entropy. `log_probabilities` lies
// parallel to actions.values.
void policy_terms(const Decisions& decisions, ConstMatrix preferences, Span<float> log_probabilities,
                  Matrix terms);

// From the gradient by the terms to that by the preferences.
void policy_terms_backward(const Decisions& decisions, Floats log_probabilities, ConstMatrix terms,
                           ConstMatrix upstream, Matrix gradient);

}  // namespace kgtrail
