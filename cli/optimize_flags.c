// The optimizer's flags that `smelt compile` and `smelt opt` share.
#include <stdlib.h>

#include "flags.h"

static const FlagBit flags[] = {
    {"--preserve-bindings", SMELT_OPTIMIZE_PRESERVE_BINDINGS},
    {"--preserve-interface", SMELT_OPTIMIZE_PRESERVE_INTERFACE},
    {"--preserve-spec-constants", SMELT_OPTIMIZE_PRESERVE_SPEC_CONSTANTS},
    {"--legalize-hlsl", SMELT_OPTIMIZE_LEGALIZE_HLSL},
    {"--strip-debug", SMELT_OPTIMIZE_STRIP_DEBUG},
    {"--strip-nonsemantic", SMELT_OPTIMIZE_STRIP_NONSEMANTIC},
    {"--trim-capabilities", SMELT_OPTIMIZE_TRIM_CAPABILITIES},
    {"--skip-validation", SMELT_OPTIMIZE_SKIP_VALIDATION},
    {"--no-repair", SMELT_OPTIMIZE_NO_REPAIR},
    {"--validate-after-all", SMELT_OPTIMIZE_VALIDATE_AFTER_ALL},
    {"--time-report", SMELT_OPTIMIZE_TIME_REPORT},
    {"--stats", SMELT_OPTIMIZE_STATS},
    {"--compact-ids", 0}, // as they always are
};

void add_pass(const Cli *cli, smelt_optimize_options *options, const char *name) {
    APPEND(cli, options->passes, options->pass_count, name);
}

void add_specialization(const Cli *cli, const smelt_specialization **list, size_t *count, const char *option,
                        char *text, char separator) {
    char *value = strchr(text, separator);
    if (!value) usage_error(cli, "%s takes ID%cVALUE, not '%s'", option, separator, text);
    *value++ = '\0';
    smelt_specialization item = {parse_number(cli, option, text), value};
    APPEND(cli, *list, *count, item);
}

bool take_level(Cli *cli, smelt_compile_options *options) {
    if (take_flag(cli, "-O0")) options->optimization = SMELT_OPTIMIZE_NONE;
    else if (take_flag(cli, "-O")) options->optimization = SMELT_OPTIMIZE_SPEED;
    else if (take_flag(cli, "-Os")) options->optimization = SMELT_OPTIMIZE_SIZE;
    else return false;
    return true;
}

bool take_optimize_flag(Cli *cli, smelt_compile_options *options, smelt_optimize_options *details) {
    const char *value;
    if (take_flag(cli, "--fast-math")) options->flags |= SMELT_COMPILE_FAST_MATH;
    else if (take_value(cli, "--pass", &value)) add_pass(cli, details, value);
    else if (take_value(cli, "--spec", &value))
        add_specialization(cli, &options->specializations, &options->specialization_count, "--spec", (char *)value,
                           '=');
    else
        return take_value(cli, "--entry", &options->entry_point) ||
               take_value(cli, "--print-after", &details->print_after) ||
               take_flag_bit(cli, flags, COUNT_OF(flags), &details->flags);
    return true;
}

void release_optimize_flags(smelt_compile_options *options, smelt_optimize_options *details) {
    free((void *)options->specializations);
    free((void *)details->passes);
    free((void *)details->defaults);
}
