// The other programs that a command may start, and the context through which it does.
#pragma once

#include "files.h"
#include "smelt/clang.h"
#include "smelt/optimize.h"

// ---- tool_flags.c ----

#define TOOL_FLAGS_HELP \
    "\nOther programs:\n" \
    "  --tools native|installed   who assembles, validates and optimizes: Smelt, or SPIRV-Tools.\n" \
    "                             installed:val or installed:as,opt chooses some stages\n" \
    "  --spirv-as CMD, --spirv-val CMD, --spirv-opt CMD\n" \
    "                             default: the first on PATH that is not Smelt\n" \
    "  --tool-timeout SECONDS     stop any other program after this long; default: 600\n"

bool take_tool_flag(Cli *cli);
bool take_command(Cli *cli, const char *name, const char *const **command);

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

// The path of one of these on PATH, or NULL.
const char *find_program(Cli *cli, const char *const *names);
const char *why_not_found(const Cli *cli);

// Gives a command's program its path, or exits. If there is no command, looks for the usual names, if any.
void locate_command(Cli *cli, const char *const **command, const char *const *usual_names);

typedef struct CacheChoice {
    const char *folder; // NULL for none
    uint64_t limit;
} CacheChoice;

// Once all the arguments are taken. The two may be NULL.
void open_context(Cli *cli, const smelt_optimize_options *details, const CacheChoice *results);

// For a call of the library that may start a program. An interrupt waits until the call has cleaned up.
#define UNINTERRUPTED(call) after_call((hold_interrupts(), call))
smelt_result *after_call(smelt_result *result);

// ---- sources.c ----

#define SOURCE_FLAGS_HELP \
    "\nOpenCL C (.cl), LLVM IR (.ll, .bc) and GLSL (.vert, .frag, .comp...):\n" \
    "  -I DIR, -D NAME[=VALUE], -U NAME\n" \
    "                             passed to clang or glslang\n" \
    "  --clang PATH               default: the newest clang-N, or else clang, in the first folder of PATH with one\n" \
    "  -cl-std=VERSION, -cl-*     passed to clang\n" \
    "  --clang-arg ARGUMENT       likewise\n" \
    "  -m32, -m64                 the size of pointers; default: the IR's, or else 64\n" \
    "  --glslang CMD              default: glslang or glslangValidator on PATH\n" \
    "  --glslang-arg ARGUMENT     passed to glslang\n"

typedef struct SourceFlags {
    smelt_clang_options clang;
    smelt_glsl_options glsl;
    const char *clang_name; // as it was given
} SourceFlags;

bool take_source_flag(Cli *cli, SourceFlags *flags);

// Finds the programs that these inputs need, before the context is opened.
void settle_source_flags(Cli *cli, SourceFlags *flags, Inputs inputs);
void release_source_flags(SourceFlags *flags);

bool is_for_clang(const char *path);

// Reads the file that `input` names, or the SPIR-V that a front end makes of it. Adds all the files that were read to
// `dependencies`, unless that is NULL. Returns an exit status.
int read_module(const Cli *cli, const SourceFlags *flags, smelt_input *input, Names *dependencies);
