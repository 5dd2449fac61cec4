/* Passing messages from a thread of ours to the caller that waits for it. The log function then
 * runs where it would have without that thread, and not while the caller may hold what it needs. */
#ifndef GPI_CORE_LOG_RELAY_H
#define GPI_CORE_LOG_RELAY_H

/* Takes the messages that this thread has held back since gpi_log_hold(); NULL for none. */
void *gpi_log_hand_over(void);

/* Logs them on this thread, and frees them. */
void gpi_log_take_over(void *messages);

#endif
