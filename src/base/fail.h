/* Errors and notices: one line on standard error, after the program's name. */
#ifndef BROOD_FAIL_H
#define BROOD_FAIL_H

#include "base/common.h"

enum { STATUS_DONE, STATUS_UNSOLVED, STATUS_ERROR, STATUS_STOPPED };

/* Take the program's name from the path that started it. */
void program_name_set(const char *path);
const char *program_name(void);

/* Print the cause and exit with STATUS_ERROR. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);
/* The same, with errno's text after the cause. */
_Noreturn void fail_errno(const char *format, ...) PRINTF_LIKE(1);
/* Let a handler see each cause first. It may exit or longjmp; if it returns, fail goes on. */
void fail_handler_set(void (*handler)(const char *cause));

/* Users' text must neither break a line nor steer the terminal: put spaces for what could. */
void blank_controls(char *text);

/* Print a remark and go on. */
void notice(const char *format, ...) PRINTF_LIKE(1);
/* Drop notices, on the ranks that would only repeat the first one's. */
void notices_mute(bool muted);

#endif
