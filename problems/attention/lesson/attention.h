/* What the lesson on attention defines. */
#ifndef FLOPKIT_LESSON_ATTENTION_H
#define FLOPKIT_LESSON_ATTENTION_H

/* Sets out to softmax(q k^T / sqrt(d)) v, where the softmax is taken of each row. Each of the four
 * matrices has n rows of d floats. They don't overlap, and need not be aligned for vectors.
 * Before the call, out holds rubbish. */
void attention(const float *q, const float *k, const float *v, float *out, int n, int d);

#endif
