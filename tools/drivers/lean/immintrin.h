/* GCC takes a third of a second to read its <immintrin.h>, nearly all of it for AVX-512, and the
 * judge builds each answer several times. So it first tries this header, which stops at AVX2. Code
 * that needs more does not build with it, and is built again with the compiler's own. */
#if defined(__clang__) || defined(__AVX512F__) || !defined(__x86_64__) || __GNUC__ < 11

#include_next <immintrin.h>

#elif !defined(_IMMINTRIN_H_INCLUDED)
#define _IMMINTRIN_H_INCLUDED /* the parts refuse to be included without this */

/* clang-format off */
#include <x86gprintrin.h>
#include <wmmintrin.h>
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#include <f16cintrin.h>
/* clang-format on */

#endif
