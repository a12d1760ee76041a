// smelt cfg
#include <stdlib.h>

#include "flags.h"

static int run(Cli *cli) {
    smelt_validate_options rules = {.struct_size = sizeof rules};
    smelt_optimize_options details = {.struct_size = sizeof details, .flags = SMELT_OPTIMIZE_SKIP_VALIDATION};
    smelt_compile_options options = {.struct_size = sizeof options,
                                     .emit = SMELT_EMIT_DOT,
                                     .optimization = SMELT_OPTIMIZE_NONE,
                                     .validate = &rules,
                                     .optimize = &details};
    const char *path = NULL, *output = "-";
    while (*cli->next) {
        if (!take_value(cli, "-o", &output) && !take_level(cli, &options) && !take_validate_flag(cli, &rules))
            take_only_file(cli, &path);
    }
    open_context(cli, NULL, NULL);
    smelt_input input;
    if (!read_input(cli, path ? path : "-", &input)) return EXIT_SYSTEM;
    int status = finish(cli, smelt_compile(cli->context, &input, 1, &options), output);
    free((void *)input.data);
    return status;
}

const Command cfg_command = {
    .name = "cfg",
    .summary = "draw the control flow, for Graphviz",
    .help = "[options] [validation options] [INPUT]\n\n"
            "Writes the control flow of each function in the DOT language. A dashed edge leads to a merge\n"
            "block, and a dotted one to a continue target.\n\n"
            "    smelt cfg shader.spv | dot -Tsvg > shader.svg\n\n"
            "  -o FILE  the output; default: standard output\n"
            "  -O, -Os  draw it as optimized\n",
    .run = run,
};
