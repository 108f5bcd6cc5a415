// a[First], b[First], a[First + 1], b[First + 1], and so on.
template <size_t First, size_t... Lane>
KGTRAIL_INLINE Vec interleave(Vec a, Vec b, std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (First + Lane / 2 + Lane % 2 * kLanes)...);
}
