// smelt link
#include <stdlib.h>

#include "flags.h"

static int run(Cli *cli) {
    LinkFlags flags = {.options.flags = cli->stands_in ? SMELT_LINK_SKIP_VALIDATION : 0};
    smelt_validate_options rules = {.struct_size = sizeof rules};
    Inputs inputs = {0};
    const char *output = "out.spv";
    while (*cli->next) {
        // Smelt always verifies the ids that it writes.
        if (take_value(cli, "-o", &output) || take_link_flag(cli, &flags) || take_validate_flag(cli, &rules) ||
            take_flag(cli, "--verify-ids") || take_tool_flag(cli)) {
            continue;
        }
        if (!cli->options_ended && begins_with(*cli->next, "--fnvar-")) {
            usage_error(cli, "%s: Smelt does not make modules of SPV_INTEL_function_variants", *cli->next);
        }
        if (take_flag(cli, "--skip-validation")) flags.options.flags |= SMELT_LINK_SKIP_VALIDATION;
        else take_input(cli, &inputs);
    }
    open_context(cli, NULL, NULL);
    const smelt_link_options *options = settle_link_flags(cli, &flags);
    int status = EXIT_SYSTEM;
    if (read_inputs(cli, &inputs))
        status =
            finish(cli, UNINTERRUPTED(smelt_link(cli->context, inputs.list, inputs.count, options, &rules)), output);
    release_inputs(&inputs);
    release_link_flags(&flags);
    return status;
}

const Command link_command = {
    .name = "link",
    .peer = "spirv-link",
    .summary = "link SPIR-V modules",
    .help = "[options] [validation options] INPUT...\n\n"
            "Links SPIR-V modules, binary or text, into one. It does not optimize.\n\n"
            "  -o FILE                    the output; default: out.spv\n"
            "  --use-highest-version      take inputs of different SPIR-V versions\n"
            "  --verify-ids               check that the output's ids are unique, as Smelt always does\n"
            "  --skip-validation          of the inputs and the output, as spirv-link does\n" LINK_FLAGS_HELP
                TOOL_FLAGS_HELP,
    .run = run,
};
