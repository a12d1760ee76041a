// The groups of flags that several commands share, each of which fills one of the library's structs.
#pragma once

#include "programs.h"
#include "smelt/link.h"
#include "smelt/msl.h"

// ---- validate_flags.c ----

extern const char validate_flags_help[];
bool take_validate_flag(Cli *cli, smelt_validate_options *options);

// ---- optimize_flags.c ----

#define OPTIMIZE_FLAGS_HELP \
    "  --entry NAME               keep only this entry point\n" \
    "  --spec ID=VALUE            fix a specialization constant, and fold what it decides\n" \
    "  --fast-math                allow rewrites that change floating-point results\n" \
    "  --legalize-hlsl            make what an HLSL compiler wrote valid for Vulkan\n" \
    "  --preserve-bindings        keep resources that are not used\n" \
    "  --preserve-interface       keep inputs that are not used\n" \
    "  --preserve-spec-constants  keep specialization constants that are not used\n" \
    "  --strip-debug              remove names, sources and line numbers\n" \
    "  --strip-nonsemantic        remove non-semantic instructions and reflection hints\n" \
    "  --trim-capabilities        remove capabilities and extensions that are not used\n" \
    "  --compact-ids              number the ids densely, as Smelt always does\n" \
    "  --skip-validation          check only the rules that the passes rely on\n" \
    "  --no-repair                refuse an invalid module, even where its meaning is certain\n" \
    "  --pass NAME                run this pass; installed:NAME is one of spirv-opt's\n" \
    "  --print-after PASS|all     show the module each time that the pass changes it\n" \
    "  --validate-after-all       validate after each change\n" \
    "  --time-report, --stats     show each pass's time; show sizes before and after\n"

bool take_level(Cli *cli, smelt_compile_options *options);
bool take_optimize_flag(Cli *cli, smelt_compile_options *options, smelt_optimize_options *details);
void add_pass(const Cli *cli, smelt_optimize_options *options, const char *name);

// Splits `text`, which must outlive the list, at the separator between an id and its value.
void add_specialization(const Cli *cli, const smelt_specialization **list, size_t *count, const char *option,
                        char *text, char separator);
void release_optimize_flags(smelt_compile_options *options, smelt_optimize_options *details);

// ---- link_flags.c ----

#define LINK_FLAGS_HELP \
    "\nLinking:\n" \
    "  --create-library           keep the exports\n" \
    "  --allow-partial-linkage    keep the imports that no input defines\n" \
    "  --allow-pointer-mismatch   let an import's pointers point to other types than its definition's\n" \
    "  --link-libclc              replace OpenCL.std instructions by their code, but fma, sqrt, rsqrt and printf\n" \
    "  --keep-native NAME,...     also leave these instructions as they are\n" \
    "  --libclc PATH              take libclc from this file or folder, not the embedded one\n" \
    "  --cache-dir DIR            keep its optimized functions, and whole results, there; default: ~/.cache/smelt\n" \
    "  --cache-limit N            in at most this many MiB each; default: 16 and 256\n" \
    "  --no-cache                 keep none\n"

typedef struct LinkFlags {
    smelt_link_options options;
    bool has_no_cache;
    char default_cache[4096];
} LinkFlags;

bool take_link_flag(Cli *cli, LinkFlags *flags);

// Results are kept in a batch, and wherever --cache-dir is given. Call it before settle_link_flags.
CacheChoice choose_result_cache(Cli *cli, const LinkFlags *flags, bool is_batch);

// Chooses the folder of libclc's cache, once all the arguments are taken.
const smelt_link_options *settle_link_flags(const Cli *cli, LinkFlags *flags);
void release_link_flags(LinkFlags *flags);

// ---- msl_flags.c ----

#define MSL_FLAGS_HELP \
    "\nMetal:\n" \
    "  --msl-version X.Y          2.0 to 2.4, or 3.0 (the default) to 3.2\n" \
    "  --msl-platform macos|ios   default: macos\n" \
    "  --bind SET.BINDING=INDEX   put that resource in this slot; then all that are used need one\n" \
    "  --bind-preset sdl3|sokol   the slots that this library binds\n" \
    "  --options FILE.json        all of these, and slots and vertex pulling: see docs/metal-options.md\n" \
    "  --robust                   for shaders that are not trusted: check bounds, define division and\n" \
    "                             conversion, zero workgroup memory, and guard loops\n" \
    "  --argument-buffers         one argument buffer for each descriptor set\n" \
    "  --framebuffer-fetch        read input attachments from the color attachments\n" \
    "  --no-function-constants    fix each specialization constant at its default\n" \
    "  --strip-names              keep no name of the source but the entry points'\n" \
    "  --emit-point-size          output a point size of 1 if the shader writes none\n" \
    "  --drop-point-size          output none\n" \
    "  --sample-mask N            AND this into each fragment's coverage\n" \
    "  --clamp-depth              clamp the depth output to the range in the immediate block\n" \
    "  --flip-y                   negate the position's y\n" \
    "  --fix-clip-space           map the position's z from [-w, w] to [0, w]\n" \
    "  --multiview                draw each instance once for each view, into that view's layer\n" \
    "  --fp64 refuse|demote       refuse a kernel's doubles (the default), or compute them as floats\n" \
    "  --global-offset            read a kernel's global offset from the immediate block; else it is zero\n"

bool take_msl_flag(Cli *cli, smelt_msl_options *options);
void release_msl_flags(smelt_msl_options *options);

// Each list is in the order of its enumeration.
extern const char *const msl_version_names[8], *const msl_platform_names[2], *const msl_preset_names[3],
                                                                                 *const msl_immediate_names[8];

static inline uint32_t msl_version_at(uint32_t place) {
    return (uint32_t)SMELT_MSL_VERSION(msl_version_names[place][0] - '0', msl_version_names[place][2] - '0');
}

// ---- msl_options_file.c ----

void read_msl_options(const Cli *cli, const char *path, smelt_msl_options *options);
