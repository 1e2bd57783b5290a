#include "base/setting.h"

#include "base/fail.h"
#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int count_settings(const Setting *settings)
{
    int count = 0;
    while (count < SETTING_LIMIT && settings[count].name)
        count++;
    return count;
}

static void list_word(Bytes *list, const char *word)
{
    bytes_printf(list, "%s%s", list->size ? ", " : "", word);
}

/* Fail with a message that ends in the choices, which are released first. */
static _Noreturn void refuse(const char *spec, const char *cause, Bytes *choices)
{
    char text[256];
    snprintf(text, sizeof text, "%s", choices->size ? choices->data : "none");
    bytes_free(choices);
    fail("-a %s: %s %s", spec, cause, text);
}

int settings_name(const char *text, const char *const *names, const char *noun)
{
    size_t size = strcspn(text, ":");
    for (int i = 0; names[i]; i++)
        if (strlen(names[i]) == size && strncmp(text, names[i], size) == 0)
            return i;
    Bytes choices = {0};
    for (int i = 0; names[i]; i++)
        list_word(&choices, names[i]);
    char cause[64];
    snprintf(cause, sizeof cause, "unknown %s; the %ss are", noun, noun);
    refuse(text, cause, &choices);
}

static int parse_name(const char *spec, const Setting *settings, const char *name)
{
    for (int i = 0; i < count_settings(settings); i++)
        if (strcmp(name, settings[i].name) == 0)
            return i;
    Bytes choices = {0};
    for (int i = 0; i < count_settings(settings); i++)
        list_word(&choices, settings[i].name);
    refuse(spec, "unknown setting; it has", &choices);
}

static double parse_value(const char *spec, const Setting *setting, const char *text)
{
    for (int i = 0; setting->words && setting->words[i]; i++)
        if (strcmp(text, setting->words[i]) == 0)
            return -1 - i;
    double value;
    bool numeric = setting->low < setting->high;
    if (numeric && real_parse(text, &value) && value >= setting->low && value <= setting->high &&
        (!setting->whole || value == floor(value)))
        return value;
    Bytes choices = {0};
    for (int i = 0; setting->words && setting->words[i]; i++)
        list_word(&choices, setting->words[i]);
    if (numeric)
        bytes_printf(&choices, "%sa %snumber from %.10g to %.10g", choices.size ? " or " : "",
                     setting->whole ? "whole " : "", setting->low, setting->high);
    char cause[64];
    snprintf(cause, sizeof cause, "%s takes", setting->name);
    refuse(spec, cause, &choices);
}

/* End the text at the first mark, and return what follows it, or NULL if there is no mark. */
static char *cut(char *text, char mark)
{
    char *at = strchr(text, mark);
    if (at)
        *at++ = '\0';
    return at;
}

void settings_parse(const char *text, const Setting *settings, double *values)
{
    char copy[256];
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        fail("-a %.20s...: a name and its settings may take %zu bytes", text, sizeof copy - 1);
    for (int i = 0; i < count_settings(settings); i++)
        values[i] = settings[i].preset;
    for (char *rest = cut(copy, ':'); rest;) {
        char *name = rest;
        rest = cut(name, ':');
        const char *value = cut(name, '=');
        int at = parse_name(text, settings, name);
        values[at] = parse_value(text, &settings[at], value ? value : "");
    }
}

void settings_spell(const Setting *settings, const double *values, Bytes *text)
{
    for (int i = 0; i < count_settings(settings); i++) {
        const char *const *words = settings[i].words;
        char number[NUMBER_SIZE];
        double_format(number, values[i]);
        bytes_printf(text, ":%s=%s", settings[i].name,
                     values[i] < 0 && words ? words[(int)-values[i] - 1] : number);
    }
}
