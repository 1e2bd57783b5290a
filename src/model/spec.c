#include "model/spec.h"

#include "base/fail.h"
#include "base/number.h"

#include <math.h>
#include <string.h>

static int count_settings(const Kind *kind)
{
    int count = 0;
    while (count < SETTING_LIMIT && kind->settings[count].name)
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

static const Kind *parse_kind(const char *spec, const Kind *const *kinds, const char *name)
{
    for (int i = 0; kinds[i]; i++)
        if (strcmp(name, kinds[i]->name) == 0)
            return kinds[i];
    Bytes choices = {0};
    for (int i = 0; kinds[i]; i++)
        list_word(&choices, kinds[i]->name);
    refuse(spec, "unknown model; the models are", &choices);
}

static int parse_name(const char *spec, const Kind *kind, const char *name)
{
    for (int i = 0; i < count_settings(kind); i++)
        if (strcmp(name, kind->settings[i].name) == 0)
            return i;
    Bytes choices = {0};
    for (int i = 0; i < count_settings(kind); i++)
        list_word(&choices, kind->settings[i].name);
    refuse(spec, "unknown setting; this model has", &choices);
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

Spec spec_among(const Kind *const *kinds, const char *text)
{
    char copy[256];
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        fail("-a %.20s...: a model and its settings may take %zu bytes", text, sizeof copy - 1);
    char *rest = cut(copy, ':');
    Spec spec = {.kind = parse_kind(text, kinds, copy)};
    for (int i = 0; i < count_settings(spec.kind); i++)
        spec.settings[i] = spec.kind->settings[i].preset;
    while (rest) {
        char *name = rest;
        rest = cut(name, ':');
        const char *value = cut(name, '=');
        int at = parse_name(text, spec.kind, name);
        spec.settings[at] = parse_value(text, &spec.kind->settings[at], value ? value : "");
    }
    return spec;
}

void spec_spell(const Spec *spec, Bytes *text)
{
    bytes_puts(text, spec->kind->name);
    for (int i = 0; i < count_settings(spec->kind); i++) {
        const Setting *setting = &spec->kind->settings[i];
        double value = spec->settings[i];
        char number[NUMBER_SIZE];
        double_format(number, value);
        bytes_printf(text, ":%s=%s", setting->name,
                     value < 0 && setting->words ? setting->words[(int)-value - 1] : number);
    }
}

void *spec_fit(const Spec *spec, const Dataset *train, Rng rng)
{
    return spec->kind->fit(train, spec->settings, rng);
}
