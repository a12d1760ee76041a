// smelt val
#include <stdlib.h>

#include "flags.h"

static int validate_file(const Cli *cli, const char *path, const void *options) {
    smelt_input input;
    if (!read_input(cli, path, &input)) return EXIT_SYSTEM;
    smelt_result *result = UNINTERRUPTED(smelt_validate(cli->context, &input, options));
    int status = report(cli, result);
    smelt_result_destroy(result);
    free((void *)input.data);
    return status;
}

static int run(Cli *cli) {
    smelt_validate_options options = {.struct_size = sizeof options};
    Inputs inputs = {0};
    while (*cli->next) {
        if (!take_validate_flag(cli, &options) && !take_tool_flag(cli)) take_input(cli, &inputs);
    }
    open_context(cli, NULL, NULL);
    int worst = inputs.count ? EXIT_DONE : validate_file(cli, "-", &options);
    for (size_t i = 0; i < inputs.count; i++) {
        worst = worse_status(worst, visit_modules(cli, inputs.list[i].name, validate_file, &options));
    }
    release_inputs(&inputs);
    return worst;
}

const Command val_command = {
    .name = "val",
    .peer = "spirv-val",
    .summary = "check that modules are valid",
    .help = "[validation options] [FILE...]\n\n"
            "Checks each module, or standard input, and says nothing if all are valid.\n"
            "A folder stands for the .spv files in it, at any depth.\n" TOOL_FLAGS_HELP,
    .run = run,
};
