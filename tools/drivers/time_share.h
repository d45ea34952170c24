/* Finds out whether other programs have turns on a GPU, which no scheduler on the host reports. */
#ifndef DRIVERS_TIME_SHARE_H
#define DRIVERS_TIME_SHARE_H

/* Runs a kernel that is one chain of `steps` multiply-adds. Returns its seconds on the device's
 * clock, or NaN. */
typedef double fk_spin(int steps);

/* The share of the device's time that this process gets: near 1 if it is alone, and NaN if the
 * kernel can't be timed. */
double fk_time_share(fk_spin *spin);

#endif
