#include "base/fail.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_SIZE = 2048 };

static const char *name = "brood";
static void (*fail_handler)(const char *cause);
static bool notices_muted;

void program_name_set(const char *path)
{
    const char *slash = strrchr(path, '/');
    name = slash ? slash + 1 : path;
}

const char *program_name(void)
{
    return name;
}

/* Messages quote users' text, which must neither break the line nor steer the terminal. */
__attribute__((format(printf, 2, 0))) static void compose(char message[MESSAGE_SIZE],
                                                          const char *format, va_list arguments)
{
    vsnprintf(message, MESSAGE_SIZE, format, arguments);
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = ' ';
}

void fail(const char *format, ...)
{
    char cause[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    compose(cause, format, arguments);
    va_end(arguments);
    if (fail_handler)
        fail_handler(cause);
    fprintf(stderr, "%s: %s\n", name, cause);
    exit(STATUS_ERROR);
}

void fail_errno(const char *format, ...)
{
    const char *reason = strerror(errno);
    char cause[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    compose(cause, format, arguments);
    va_end(arguments);
    fail("%s: %s", cause, reason);
}

void fail_handler_set(void (*handler)(const char *cause))
{
    fail_handler = handler;
}

void notice(const char *format, ...)
{
    char remark[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    compose(remark, format, arguments);
    va_end(arguments);
    if (!notices_muted)
        fprintf(stderr, "%s: %s\n", name, remark);
}

void notices_mute(bool muted)
{
    notices_muted = muted;
}
