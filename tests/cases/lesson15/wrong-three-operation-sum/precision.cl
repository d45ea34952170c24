/* Lesson 15, the device's side: one loop over a type `number`, which the host's options choose. */
#if defined(TWO_FLOATS)
#pragma OPENCL FP_CONTRACT OFF
/* The value is x + y, where y is smaller than the last bit of x. There is no double in this build.
 */
typedef float2 number;

number exact_sum(float a, float b)
{
    const float sum = a + b;
    return (number)(sum, b - (sum - a));
}

number add(number a, number b)
{
    const number s = exact_sum(a.x, b.x);
    return exact_sum(s.x, s.y + a.y + b.y);
}

number multiply(number a, number b)
{
    const float p = a.x * b.x;
    const float error = fma(a.x, b.x, -p);
    return exact_sum(p, error + (a.x * b.y + a.y * b.x));
}

number from_parts(float2 parts)
{
    return parts;
}
bool above_four(number a)
{
    return a.x > 4.0f || (a.x == 4.0f && a.y > 0.0f);
}

#elif defined(HALF) && !defined(cl_khr_fp16)
/* This device can't compute in half, but every device can store one. So each result is rounded
 * that way: the picture is half's, and the speed is not. */
typedef float number;

number rounded(float value)
{
    ushort bits;
    vstore_half(value, 0, (__private half *)&bits);
    return vload_half(0, (__private half *)&bits);
}

number add(number a, number b)
{
    return rounded(a + b);
}
number multiply(number a, number b)
{
    return rounded(a * b);
}
number from_parts(float2 parts)
{
    return rounded(parts.x);
}
bool above_four(number a)
{
    return a > 4.0f;
}

#else
#if defined(HALF)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half number;
#elif defined(DOUBLE)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double number;
#else
typedef float number;
#endif

number add(number a, number b)
{
    return a + b;
}
number multiply(number a, number b)
{
    return a * b;
}
number from_parts(float2 parts)
{
    return (number)parts.x + (number)parts.y;
}
bool above_four(number a)
{
    return a > (number)4.0f;
}
#endif

number coordinate(float2 first, int index, float2 step)
{
    return add(from_parts(first), multiply(from_parts((float2)(index, 0.0f)), from_parts(step)));
}

__kernel void mandelbrot(__global uint *counts, int width, int height, uint max_iter, float2 x0,
                         float2 y0, float2 step)
{
    const int col = get_global_id(0), row = get_global_id(1);
    if (col >= width || row >= height)
        return;
    const number cx = coordinate(x0, col, step), cy = coordinate(y0, row, step);
    number x = 0, y = 0;
    uint n = 0;
    for (; n < max_iter; n++) {
        const number xx = multiply(x, x), yy = multiply(y, y), xy = multiply(x, y);
        if (above_four(add(xx, yy)))
            break;
        x = add(add(xx, -yy), cx);
        y = add(xy + xy, cy);
    }
    counts[row * width + col] = n;
}
