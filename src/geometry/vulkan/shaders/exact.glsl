// f64 operations that round as IEEE 754 says. Vulkan promises that of sums and products alone.

// Whether the driver's fma rounds once, as probe_fma.comp found.
layout(constant_id = 0) const bool has_fused_fma = true;

double product(double a, double b) {
  precise double result = a * b;
  return result;
}

// The rounded sum, and what it lacks.
dvec2 exact_sum(double a, double b) {
  precise double sum = a + b;
  precise double of_b = sum - a;
  precise double error = (a - (sum - of_b)) + (b - of_b);
  return dvec2(sum, error);
}

// Two parts of 26 bits each, whose products are exact.
dvec2 halves(double value) {
  precise double spread = value * 134217729.0LF;
  precise double high = spread - (spread - value);
  precise double low = value - high;
  return dvec2(high, low);
}

// Dekker's exact product, added to c with the small terms rounded to odd (Boldo and Melquiond).
double emulated_fma(double a, double b, double c) {
  const dvec2 p = halves(a);
  const dvec2 q = halves(b);
  precise double high = a * b;
  precise double low = (((p.x * q.x - high) + p.x * q.y) + p.y * q.x) + p.y * q.y;
  const dvec2 large = exact_sum(c, high);
  const dvec2 small = exact_sum(large.y, low);
  int64_t bits = doubleBitsToInt64(small.x);
  if (small.y != 0 && (bits & 1L) == 0) {
    bits += (small.y > 0) == (small.x > 0) ? 1 : -1;
  }
  precise double result = large.x + int64BitsToDouble(bits);
  return result;
}

double fused(double a, double b, double c) {
  if (!has_fused_fma) {
    return emulated_fma(a, b, c);
  }
  precise double result = fma(a, b, c);
  return result;
}

// These two correct an estimate by its exact remainder.
double quotient(double a, double b, double inverse_of_b) {
  const double estimate = product(a, inverse_of_b);
  return fused(fused(-estimate, b, a), inverse_of_b, estimate);
}

double root(double square) {
  const double inverse = inversesqrt(square);
  const double estimate = product(square, inverse);
  return fused(fused(-estimate, estimate, square), 0.5 * inverse, estimate);
}
