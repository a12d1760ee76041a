// The flags that name other programs, and the library's context that they make.
#include <stdlib.h>

#include "programs.h"

static const FlagBit stages[] = {
    {"as", SMELT_INSTALLED_ASSEMBLER}, {"val", SMELT_INSTALLED_VALIDATOR}, {"opt", SMELT_INSTALLED_OPTIMIZER}};

static uint32_t parse_stages(const Cli *cli, const char *text) {
    if (strcmp(text, "native") == 0) return 0;
    if (strcmp(text, "installed") == 0) return SMELT_INSTALLED_ALL;
    uint32_t chosen = 0;
    for (const char *name = begins_with(text, "installed:") ? text + strlen("installed:") : ""; *name;) {
        size_t length = strcspn(name, ","), i = 0;
        while (i < COUNT_OF(stages) && (strlen(stages[i].name) != length || strncmp(name, stages[i].name, length) != 0))
            i++;
        if (i == COUNT_OF(stages)) break;
        chosen |= stages[i].bit;
        if (!name[length]) return chosen;
        name += length + 1;
    }
    usage_error(cli, "--tools is native, installed, or installed:STAGE,... of as, val and opt; not '%s'", text);
}

bool take_command(Cli *cli, const char *name, const char *const **command) {
    const char *text;
    if (!take_value(cli, name, &text)) return false;
    *command = split_command(cli, name, text);
    return true;
}

bool take_tool_flag(Cli *cli) {
    smelt_tools *tools = &cli->tools;
    const char *text;
    if (take_value(cli, "--tools", &text)) {
        tools->installed = parse_stages(cli, text);
    } else if (take_number(cli, "--tool-timeout", &tools->time_limit)) {
        if (!tools->time_limit) usage_error(cli, "--tool-timeout needs a number of seconds above 0");
    } else {
        return take_command(cli, "--spirv-as", &tools->spirv_as) ||
               take_command(cli, "--spirv-val", &tools->spirv_val) ||
               take_command(cli, "--spirv-opt", &tools->spirv_opt);
    }
    return true;
}

static smelt_context *create_context(Cli *cli, smelt_context_options options) {
    options.struct_size = sizeof options;
    options.is_cancelled = is_interrupted;
    options.tools = &cli->tools;
    cli->tools.struct_size = sizeof cli->tools;
    cli->tools.environment = cli->no_environment ? NULL : whole_environment();
    cli->tools.temporary_folder = cli->no_environment ? NULL : temporary_folder();
    return checked(cli, smelt_context_create(&options));
}

const char *find_program(Cli *cli, const char *const *names) {
    if (cli->no_environment) return NULL;
    smelt_context *context = create_context(cli, (smelt_context_options){0});
    smelt_result *result = UNINTERRUPTED(smelt_find_program(context, getenv("PATH"), names));
    int status = report(cli, result);
    if (status != EXIT_DONE) exit(status);
    const char *path = *smelt_result_text(result) ? owned(cli, formatted(cli, "%s", smelt_result_text(result))) : NULL;
    smelt_result_destroy(result);
    smelt_context_destroy(context);
    return path;
}

const char *why_not_found(const Cli *cli) {
    return cli->no_environment ? "--no-env forbids a search of PATH" : "there is none on PATH";
}

void locate_command(Cli *cli, const char *const **command, const char *const *usual_names) {
    const char **words = (const char **)*command;
    if (!words && !usual_names) return;
    if (!words) {
        *command = words = owned(cli, calloc(2, sizeof *words));
        words[0] = find_program(cli, usual_names);
    } else if (base_name(words[0]) == words[0]) {
        const char *path = find_program(cli, (const char *[]){words[0], NULL});
        if (!path) exit(complain(cli, EXIT_SYSTEM, "cannot run '%s': %s", words[0], why_not_found(cli)));
        words[0] = path;
    }
}

static bool names_installed_pass(const smelt_optimize_options *details) {
    for (size_t i = 0; details && i < details->pass_count; i++) {
        if (begins_with(details->passes[i], SMELT_INSTALLED_PASS)) return true;
    }
    return false;
}

void open_context(Cli *cli, const smelt_optimize_options *details, const CacheChoice *results) {
    smelt_tools *tools = &cli->tools;
    if (tools->installed & SMELT_INSTALLED_ASSEMBLER) locate_command(cli, &tools->spirv_as, NAMES("spirv-as"));
    if (tools->installed & SMELT_INSTALLED_VALIDATOR) locate_command(cli, &tools->spirv_val, NAMES("spirv-val"));
    if (tools->installed & SMELT_INSTALLED_OPTIMIZER || names_installed_pass(details))
        locate_command(cli, &tools->spirv_opt, NAMES("spirv-opt"));
    smelt_context_options options = cli->limits;
    options.result_cache = results ? results->folder : NULL;
    options.result_cache_limit = results ? results->limit : 0;
    cli->context = create_context(cli, options);
}

smelt_result *after_call(smelt_result *result) {
    release_interrupts();
    return result;
}
