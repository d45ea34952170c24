/* Draws a scene as code with a known mistake would, or with two, and compares that with a picture.
 */
#ifndef MANDELBROT_MISTAKES_H
#define MANDELBROT_MISTAKES_H

#include "mandelbrot/verify.h"

/* What to tell the author of the picture; NULL unless the mistakes account for nearly every pixel.
 */
const char *matching_mistakes(const struct findings *findings, bool is_first_scene);

/* Whether the picture is that of another scene of the same size: all of it, or its wrong pixels. */
bool is_picture_of(const fk_scene *scene, const struct findings *findings, bool in_part);

/* Says so if the wrong parts of the picture are right for other places. NULL if they are not. */
const char *misplaced_parts(const struct findings *findings);

/* The same as matching_mistakes, for a deep zoom that is drawn with pairs of floats. */
const char *matching_two_float_mistakes(const struct findings *findings);

#endif
