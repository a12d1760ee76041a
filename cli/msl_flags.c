// The flags for Metal output.
#include <stdlib.h>

#include "flags.h"

static const FlagBit flags[] = {
    {"--argument-buffers", SMELT_MSL_ARGUMENT_BUFFERS},
    {"--framebuffer-fetch", SMELT_MSL_FRAMEBUFFER_FETCH},
    {"--no-function-constants", SMELT_MSL_NO_FUNCTION_CONSTANTS},
    {"--strip-names", SMELT_MSL_STRIP_NAMES},
    {"--emit-point-size", SMELT_MSL_EMIT_POINT_SIZE},
    {"--drop-point-size", SMELT_MSL_DROP_POINT_SIZE},
    {"--clamp-depth", SMELT_MSL_CLAMP_DEPTH},
    {"--flip-y", SMELT_MSL_FLIP_Y},
    {"--fix-clip-space", SMELT_MSL_FIX_CLIP_SPACE},
    {"--multiview", SMELT_MSL_MULTIVIEW},
    {"--robust", SMELT_MSL_ROBUST},
    {"--global-offset", SMELT_MSL_GLOBAL_OFFSET},
};

const char *const msl_version_names[] = {"2.0", "2.1", "2.2", "2.3", "2.4", "3.0", "3.1", "3.2"};
const char *const msl_platform_names[] = {"macos", "ios"};
const char *const msl_preset_names[] = {"none", "sdl3", "sokol"};
const char *const msl_immediate_names[] = {"buffer_sizes", "min_depth",  "max_depth",     "first_view",
                                           "view_count",   "draw_index", "global_offset", "work_dim"};
static const char *const double_policies[] = {"refuse", "demote"};

static bool take_choice(Cli *cli, const char *name, const char *const *choices, size_t count, const char *summary,
                        uint32_t *place) {
    const char *value;
    if (!take_value(cli, name, &value)) return false;
    for (*place = 0; *place < count; ++*place) {
        if (strcmp(value, choices[*place]) == 0) return true;
    }
    usage_error(cli, "%s is %s, not '%s'", name, summary, value);
}

static void add_binding(const Cli *cli, smelt_msl_options *options, char *text) {
    char *dot = strchr(text, '.'), *equals = dot ? strchr(dot, '=') : NULL;
    if (!equals) usage_error(cli, "--bind takes SET.BINDING=INDEX, not '%s'", text);
    *dot = *equals = '\0';
    smelt_msl_binding binding = {.kind = SMELT_MSL_BIND_RESOURCE, .set = parse_number(cli, "--bind", text)};
    binding.binding = parse_number(cli, "--bind", dot + 1);
    binding.index = parse_number(cli, "--bind", equals + 1);
    APPEND(cli, options->bindings, options->binding_count, binding);
}

bool take_msl_flag(Cli *cli, smelt_msl_options *options) {
    const char *value;
    uint32_t place;
    if (take_choice(cli, "--msl-version", msl_version_names, COUNT_OF(msl_version_names), "2.0 to 2.4 or 3.0 to 3.2",
                    &place)) {
        options->version = msl_version_at(place);
    } else if (take_number(cli, "--sample-mask", &options->sample_mask)) {
        options->flags |= SMELT_MSL_FIXED_SAMPLE_MASK;
    } else if (take_choice(cli, "--fp64", double_policies, COUNT_OF(double_policies), "refuse or demote", &place)) {
        options->flags = (options->flags & ~(uint32_t)SMELT_MSL_DEMOTE_DOUBLE) | (place ? SMELT_MSL_DEMOTE_DOUBLE : 0);
    } else if (take_value(cli, "--bind", &value)) {
        add_binding(cli, options, (char *)value);
    } else if (take_value(cli, "--options", &value)) {
        read_msl_options(cli, value, options);
        add_name(cli, &cli->option_files, value);
    } else {
        return take_choice(cli, "--msl-platform", msl_platform_names, COUNT_OF(msl_platform_names), "macos or ios",
                           &options->platform) ||
               take_choice(cli, "--bind-preset", msl_preset_names, COUNT_OF(msl_preset_names), "sdl3 or sokol",
                           &options->preset) ||
               take_flag_bit(cli, flags, COUNT_OF(flags), &options->flags);
    }
    return true;
}

void release_msl_flags(smelt_msl_options *options) {
    for (size_t i = 0; i < options->rename_count; i++) {
        free((void *)options->renames[i].entry_point);
        free((void *)options->renames[i].metal_name);
    }
    const void *lists[] = {options->sdl3_counts,    options->bindings,          options->placements,
                           options->vertex_buffers, options->vertex_attributes, options->renames};
    for (size_t i = 0; i < COUNT_OF(lists); i++) free((void *)lists[i]);
}
