#include "model/spec.h"

Spec spec_among(const Kind *const *kinds, const char *text)
{
    const char *names[KIND_LIMIT + 1] = {0};
    for (int i = 0; kinds[i]; i++)
        names[i] = kinds[i]->name;
    Spec spec = {.kind = kinds[settings_name(text, names, "model")]};
    settings_parse(text, spec.kind->settings, spec.settings);
    return spec;
}

void spec_spell(const Spec *spec, Bytes *text)
{
    bytes_puts(text, spec->kind->name);
    settings_spell(spec->kind->settings, spec->settings, text);
}

void *spec_fit(const Spec *spec, const Dataset *train, Rng rng)
{
    return spec->kind->fit(train, spec->settings, rng);
}
