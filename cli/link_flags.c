// The options of linking, which `link` and `compile` share.
#include <stdlib.h>

#include "flags.h"

static const FlagBit bits[] = {
    {"--create-library", SMELT_LINK_CREATE_LIBRARY},
    {"--allow-partial-linkage", SMELT_LINK_ALLOW_PARTIAL_LINKAGE},
    {"--use-highest-version", SMELT_LINK_USE_HIGHEST_VERSION},
    {"--allow-pointer-mismatch", SMELT_LINK_ALLOW_POINTER_MISMATCH},
    {"--link-libclc", SMELT_LINK_LIBCLC},
};

bool take_link_flag(Cli *cli, LinkFlags *flags) {
    smelt_link_options *options = &flags->options;
    const char *names;
    uint32_t mebibytes;
    if (take_flag(cli, "--no-cache")) {
        flags->has_no_cache = true;
    } else if (take_number(cli, "--cache-limit", &mebibytes)) {
        if (!mebibytes) usage_error(cli, "--cache-limit must be at least 1; --no-cache keeps nothing");
        options->cache_limit = (uint64_t)mebibytes << 20;
    } else if (take_value(cli, "--keep-native", &names)) {
        for (const char *name = strtok((char *)names, ","); name; name = strtok(NULL, ",")) {
            APPEND(cli, options->native, options->native_count, name);
        }
    } else if (take_value(cli, "--libclc", &options->libclc_path)) {
        add_name(cli, &cli->option_files, options->libclc_path);
    } else {
        return take_flag_bit(cli, bits, COUNT_OF(bits), &options->flags) ||
               take_value(cli, "--cache-dir", &options->cache_dir);
    }
    return true;
}

CacheChoice choose_result_cache(Cli *cli, const LinkFlags *flags, bool is_batch) {
    char folder[sizeof flags->default_cache];
    CacheChoice choice = {.limit = flags->options.cache_limit};
    const char *given = flags->options.cache_dir;
    if (flags->has_no_cache) return choice;
    if (given && *given) choice.folder = owned(cli, formatted(cli, "%s/results", given));
    else if (!given && is_batch && !cli->no_environment && name_in_caches(folder, sizeof folder, "smelt/results"))
        choice.folder = owned(cli, formatted(cli, "%s", folder));
    return choice;
}

const smelt_link_options *settle_link_flags(const Cli *cli, LinkFlags *flags) {
    smelt_link_options *options = &flags->options;
    options->struct_size = sizeof *options;
    if (flags->has_no_cache) {
        options->cache_dir = NULL;
    } else if (options->cache_dir && !smelt_has_cache()) {
        if (!cli->json) fprintf(stderr, "%s: warning: this build has no cache, for lack of xxHash\n", cli->command);
    } else if (!options->cache_dir && !cli->no_environment &&
               name_in_caches(flags->default_cache, sizeof flags->default_cache, "smelt/libclc")) {
        options->cache_dir = flags->default_cache;
    }
    return options;
}

void release_link_flags(LinkFlags *flags) { free((void *)flags->options.native); }
