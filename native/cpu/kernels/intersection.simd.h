// Each of the few is compared with a whole window of the many, so the only branch to guess is that which
// moves the window. The last window overlaps the one before it. `many` fills at least one.
uint32_t count_in_windows(Ids few, Ids many) {
  const uint32_t* window = many.data();
  const uint32_t* const last = many.data() + many.size() - kWindow;
  IntVec matches{};
  for (const uint32_t id : few) {
    while (window[kWindow - 1] < id && window != last) window += std::min<size_t>(kWindow, last - window);
    IntVec found{};
    for (size_t lane = 0; lane < kWindow; lane += kLanes) {
      IntVec ids;
      std::memcpy(&ids, window + lane, sizeof ids);
      found |= ids == static_cast<std::int32_t>(id);
    }
    matches -= found;
  }
  uint32_t count = 0;
  for (size_t lane = 0; lane < kLanes; ++lane) count += matches[lane];
  return count;
}
