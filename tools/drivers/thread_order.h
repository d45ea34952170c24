/* What the judge and thread_order.c both know. */
#ifndef DRIVERS_THREAD_ORDER_H
#define DRIVERS_THREAD_ORDER_H

/* With this in the environment, a thread pauses after each of its first few atomic reads and
 * releases of a lock. Its value is "anywhere", or "in-teams" if all threads are OpenMP's. */
#define PAUSE_BETWEEN_STEPS "FLOPKIT_PAUSE_BETWEEN_STEPS"

#endif
