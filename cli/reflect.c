// smelt reflect
#include <stdlib.h>

#include "flags.h"
#include "reflection_json.h"

static int reflect(const Cli *cli, const smelt_input *input, const smelt_validate_options *rules, const char *output) {
    smelt_result *result = UNINTERRUPTED(smelt_reflect(cli->context, input, rules));
    int status = report(cli, result);
    char *text = status == EXIT_DONE ? reflection_json(cli, smelt_result_reflection(result)) : NULL;
    if (text) status = write_output(cli, output, text, strlen(text));
    free(text);
    smelt_result_destroy(result);
    return status;
}

static int run(Cli *cli) {
    smelt_validate_options rules = {.struct_size = sizeof rules};
    SourceFlags sources = {0};
    smelt_input input = {0};
    const char *output = "-";
    while (*cli->next) {
        if (!take_value(cli, "-o", &output) && !take_validate_flag(cli, &rules) && !take_source_flag(cli, &sources) &&
            !take_tool_flag(cli)) {
            take_only_file(cli, &input.name);
        }
    }
    if (!input.name) usage_error(cli, "no input file");
    sources.glsl.target_env = rules.target_env;
    settle_source_flags(cli, &sources, (Inputs){&input, 1});
    open_context(cli, NULL, NULL);
    int status = read_module(cli, &sources, &input, NULL);
    if (status == EXIT_DONE) status = reflect(cli, &input, &rules, output);
    release_source_flags(&sources);
    free((void *)input.data);
    return status;
}

const Command reflect_command = {
    .name = "reflect",
    .summary = "describe entry points, resources and layouts as JSON",
    .help = "[validation options] INPUT [-o OUTPUT]\n\n"
            "Writes a module's entry points, resources, types and specialization constants as JSON.\n"
            "For Metal's slots as well, use smelt compile --reflect.\n\n"
            "  -o FILE   default: standard output\n" SOURCE_FLAGS_HELP TOOL_FLAGS_HELP,
    .run = run,
};
