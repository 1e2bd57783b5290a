#include "base/fail.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_SIZE = 2048 };

static const char *name = "brood";
static void (*fail_handler)(const char *cause);
static bool notices_muted, failed;

/* A leak checker asks this at exit. A failure leaves its memory to the system, which is no leak. */
int __lsan_is_turned_off(void); /* NOLINT: the checker chooses the name */
int __lsan_is_turned_off(void)  /* NOLINT */
{
    return failed;
}

void program_name_set(const char *path)
{
    const char *slash = strrchr(path, '/');
    name = slash ? slash + 1 : path;
}

const char *program_name(void)
{
    return name;
}

void blank_controls(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            *text = ' ';
}

__attribute__((format(printf, 2, 0))) static void compose(char message[MESSAGE_SIZE],
                                                          const char *format, va_list arguments)
{
    vsnprintf(message, MESSAGE_SIZE, format, arguments);
    blank_controls(message);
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
    failed = true;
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
