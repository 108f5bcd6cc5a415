// One warp's list of moves, and the ways to score, cut and order it. All 32 lanes make each call.
#pragma once

#include "cpu/graph/move.h"
#include "cuda/runtime/warp.cuh"

namespace kgtrail::gpu {

class MoveList {
 public:
  __device__ explicit MoveList(Move* room) : moves_(room) {}

  __device__ uint32_t size() const { return size_; }

  // The lanes that vote yes add theirs, in the order of the lanes.
  __device__ void add(bool vote, Move move) {
    const uint32_t place = take_place(vote, size_);
    if (vote) moves_[place] = move;
    __syncwarp();
  }

  // score_of(node, relation) is called by a team of lanes, which may use team_sum().
  template <class ScoreOf>
  __device__ void score(ScoreOf score_of) {
    for (uint32_t first = 0; first < size_; first += kWarp / kTeam) {
      const uint32_t i = first + lane() / kTeam;
      const Move& move = moves_[i < size_ ? i : first];  // spare teams still take part in the shuffles
      const float score = score_of(move.node, move.relation);
      if (i < size_ && lane() % kTeam == 0) moves_[i].score = score;
    }
    __syncwarp();
  }

  // Keeps the `most` with the highest keys, in the order that they had. Of equal keys the earlier wins.
  template <class KeyOf>
  __device__ void keep_best(size_t most, KeyOf key_of) {
    if (size_ <= most) return;
    using Key = decltype(key_of(Move{}));
    // Bit by bit, the highest floor that `most` keys reach.
    Key floor = 0;
    uint32_t reaching = size_;
    for (Key bit = ~(~Key{0} >> 1); bit > 0 && reaching > most; bit >>= 1) {
      const uint32_t count = count_if([&](const Move& move) { return key_of(move) >= (floor | bit); });
      if (count < most) continue;
      floor |= bit;
      reaching = count;
    }
    const uint32_t ties = most - count_if([&](const Move& move) { return key_of(move) > floor; });
    const uint32_t total = size_;
    size_ = 0;
    for (uint32_t first = 0, tied = 0; first < total; first += kWarp) {
      const bool present = first + lane() < total;
      const Move move = moves_[present ? first + lane() : first];
      const bool tie = present && key_of(move) == floor;
      const bool kept_tie = take_place(tie, tied) < ties && tie;
      __syncwarp();
      add(kept_tie || (present && key_of(move) > floor), move);
    }
  }

  __device__ void softmax() {
    float highest = -INFINITY, sum = 0;
    for (uint32_t i = lane(); i < size_; i += kWarp) highest = fmaxf(highest, moves_[i].score);
    highest = max_lanes(highest);
    for (uint32_t i = lane(); i < size_; i += kWarp) sum += moves_[i].score = expf(moves_[i].score - highest);
    sum = sum_lanes(sum);
    for (uint32_t i = lane(); i < size_; i += kWarp) moves_[i].score /= sum;
    __syncwarp();
  }

  // Best first. The list is short by now, so each move finds its place by counting those ahead of it.
  __device__ void write_sorted(Move* to) const {
    for (uint32_t i = lane(); i < size_; i += kWarp) {
      const Move move = moves_[i];
      uint32_t place = 0;
      for (uint32_t j = 0; j < size_; ++j)
        place += j < i ? !is_better(move, moves_[j]) : is_better(moves_[j], move);
      to[place] = move;
    }
    __syncwarp();
  }

 private:
  template <class Test>
  __device__ uint32_t count_if(Test test) const {
    uint32_t count = 0;
    for (uint32_t i = lane(); i < size_; i += kWarp) count += test(moves_[i]);
    return sum_lanes(count);
  }

  Move* moves_;
  uint32_t size_ = 0;
};

}  // namespace kgtrail::gpu
