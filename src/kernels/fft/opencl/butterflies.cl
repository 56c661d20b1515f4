// Transforms of up to 16 points in registers. Every radix is a constant once these are inlined.
// The host defines Real, Complex and `odd_roots`.

#define INLINE static inline __attribute__((always_inline))
#define LARGEST_RADIX 16

INLINE Complex times(Complex a, Complex b) {
  return (Complex)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE Complex times_minus_i(Complex a) { return (Complex)(a.y, -a.x); }
INLINE Complex conjugate(Complex a) { return (Complex)(a.x, -a.y); }

INLINE void transform_two(Complex* a, Complex* b) {
  const Complex difference = *a - *b;
  *a += *b;
  *b = difference;
}

INLINE void transform_four(Complex* x, const int stride) {
  transform_two(x, x + 2 * stride);
  transform_two(x + stride, x + 3 * stride);
  const Complex odd_sum = x[stride];
  const Complex odd_difference = times_minus_i(x[3 * stride]);
  x[stride] = x[2 * stride] + odd_difference;
  x[3 * stride] = x[2 * stride] - odd_difference;
  x[2 * stride] = x[0] - odd_sum;
  x[0] += odd_sum;
}

INLINE Complex times_sixteenths(Complex a, const int power) {
  const Real cosine = LITERAL(0.92387953251128675613);
  const Real sine = LITERAL(0.38268343236508977173);
  const Real diagonal = LITERAL(0.70710678118654752440);
  if (power % 4 == 1) {
    a = times(a, (Complex)(cosine, -sine));
  } else if (power % 4 == 2) {
    a = (a + times_minus_i(a)) * diagonal;
  } else if (power % 4 == 3) {
    a = times(a, (Complex)(sine, -cosine));
  }
  a = (power & 4) != 0 ? times_minus_i(a) : a;
  return (power & 8) != 0 ? -a : a;
}

// As a matrix of 4 rows and 2 or 4 columns.
INLINE void transform_matrix(Complex* x, const int columns) {
#pragma unroll
  for (int column = 0; column < columns; ++column) {
    transform_four(x + column, columns);
  }
  Complex y[LARGEST_RADIX];
#pragma unroll
  for (int row = 0; row < 4; ++row) {
#pragma unroll
    for (int column = 0; column < columns; ++column) {
      y[row + 4 * column] = times_sixteenths(x[row * columns + column], row * column * 4 / columns);
    }
    if (columns == 2) {
      transform_two(y + row, y + row + 4);
    } else {
      transform_four(y + row, 4);
    }
  }
#pragma unroll
  for (int i = 0; i < 4 * columns; ++i) {
    x[i] = y[i];
  }
}

// Bins k and radix - k share their products: the sums of opposite points meet only cosines, and
// their differences only sines.
INLINE void transform_odd(Complex* x, const int radix) {
  Complex sums[LARGEST_RADIX / 2];
  Complex differences[LARGEST_RADIX / 2];
  const Complex centre = x[0];
#pragma unroll
  for (int pair = 1; pair <= radix / 2; ++pair) {
    sums[pair] = x[pair] + x[radix - pair];
    differences[pair] = x[pair] - x[radix - pair];
    x[0] += sums[pair];
  }
#pragma unroll
  for (int bin = 1; bin <= radix / 2; ++bin) {
    Complex cosines = centre;
    Complex sines = 0;
#pragma unroll
    for (int pair = 1; pair <= radix / 2; ++pair) {
      const constant Real* root = odd_roots[radix / 2] + 2 * (bin * pair % radix);
      cosines += root[0] * sums[pair];
      sines += root[1] * differences[pair];
    }
    x[bin] = cosines - times_minus_i(sines);
    x[radix - bin] = cosines + times_minus_i(sines);
  }
}

INLINE void butterfly(Complex* x, const int radix) {
  if (radix % 2 == 1) {
    transform_odd(x, radix);
  } else if (radix == 2) {
    transform_two(x, x + 1);
  } else if (radix == 4) {
    transform_four(x, 1);
  } else {
    transform_matrix(x, radix / 4);
  }
}
