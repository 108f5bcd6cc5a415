// Activations on vectors, for the kernel sources that apply them. NaN stays NaN, so that training notices it.

KGTRAIL_INLINE Vec activate(Activation activation, Vec x) {
  switch (activation) {
    case Activation::kRelu:
      return x < 0 ? Vec{} : x;
    case Activation::kElu:
      return x > 0 ? x : exp(x) - 1;
    case Activation::kSigmoid:
      return 1 / (1 + exp(-x));
    case Activation::kTanh:
      return 2 / (1 + exp(-2 * x)) - 1;
    default:
      return x;
  }
}

// The derivative, from the activation's output y.
KGTRAIL_INLINE Vec slope(Activation activation, Vec y) {
  switch (activation) {
    case Activation::kRelu:
      return y > 0 ? splat(1) : Vec{};
    case Activation::kElu:
      return y > 0 ? splat(1) : y + 1;
    case Activation::kSigmoid:
      return y * (1 - y);
    case Activation::kTanh:
      return 1 - y * y;
    default:
      return splat(1);
  }
}
