/* A driver may keep a mediump or lowp value in more bits than it has to, and Mesa does so unless it
 * takes two steps with that value in half precision. Two products with 1 make it do that. GLSL
 * gives a product the higher precision of its factors, so with a lowp 1 the compiler rounds just
 * those values that a phone may round, and a highp value stays exactly as it is. */
#ifndef DRIVERS_EGL_ROUNDING_H
#define DRIVERS_EGL_ROUNDING_H

#define ROUNDING_UNIFORM "fk_one" /* the host has to set it to 1 */

/* The shader with each float variable that it reads, and each float that its functions return,
 * multiplied twice by a uniform of that precision. The caller frees it. This knows little of GLSL,
 * so the result may not compile. If it does, it means what the original means. */
char *fk_shader_times_one(const char *source, const char *precision);

#endif
