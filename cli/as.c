// smelt as
#include <stdlib.h>

#include "programs.h"

static int run(Cli *cli) {
    smelt_assemble_options options = {.struct_size = sizeof options};
    const char *path = NULL, *output = "out.spv";
    while (*cli->next) {
        if (take_value(cli, "-o", &output) || take_value(cli, "--target-env", &options.target_env) ||
            take_tool_flag(cli))
            continue;
        if (take_flag(cli, "--preserve-numeric-ids")) options.flags |= SMELT_ASSEMBLE_PRESERVE_NUMERIC_IDS;
        else take_only_file(cli, &path);
    }
    open_context(cli, NULL, NULL);
    smelt_input input;
    if (!read_input(cli, path ? path : "-", &input)) return EXIT_SYSTEM;
    int status = finish(cli, UNINTERRUPTED(smelt_assemble(cli->context, &input, &options)), output);
    free((void *)input.data);
    return status;
}

const Command as_command = {
    .name = "as",
    .peer = "spirv-as",
    .summary = "assemble SPIR-V text",
    .help = "[options] [FILE]\n\n"
            "Assembles the text in FILE, or in standard input. It does not validate.\n\n"
            "  -o FILE                  the output; default: out.spv\n"
            "  --target-env ENV         sets the SPIR-V version; default: the text's '; Version:', or 1.6\n"
            "  --preserve-numeric-ids   %7 gets the id 7, and named ids fill the gaps\n" TOOL_FLAGS_HELP,
    .run = run,
};
