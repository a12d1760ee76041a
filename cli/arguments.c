// Reading the command line.
#include <errno.h>
#include <stdlib.h>

#include "flags.h"

bool take_flag(Cli *cli, const char *name) {
    if (cli->options_ended || strcmp(*cli->next, name) != 0) return false;
    cli->next++;
    return true;
}

bool take_value(Cli *cli, const char *name, const char **value) {
    size_t length = strlen(name);
    if (!cli->options_ended && strncmp(*cli->next, name, length) == 0 && (*cli->next)[length] == '=') {
        *value = *cli->next++ + length + 1;
        return true;
    }
    if (!take_flag(cli, name)) return false;
    if (!*cli->next) usage_error(cli, "%s needs a value", name);
    *value = *cli->next++;
    return true;
}

uint32_t parse_number(const Cli *cli, const char *option, const char *text) {
    char *end;
    errno = 0;
    unsigned long long number = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    if (*text < '0' || *text > '9' || *end || errno || number > UINT32_MAX) {
        usage_error(cli, "%s needs a number from 0 to 4294967295, not '%s'", option, text);
    }
    return (uint32_t)number;
}

bool take_number(Cli *cli, const char *name, uint32_t *value) {
    const char *text;
    if (!take_value(cli, name, &text)) return false;
    *value = parse_number(cli, name, text);
    return true;
}

bool take_flag_bit(Cli *cli, const FlagBit *table, size_t count, uint32_t *flags) {
    for (size_t i = 0; i < count; i++) {
        if (!take_flag(cli, table[i].name)) continue;
        *flags |= table[i].bit;
        return true;
    }
    return false;
}

static const char common_help[] = "\nAll commands:\n"
                                  "  @FILE                    take more arguments from FILE\n"
                                  "  --diagnostics text|json  how errors are written to standard error\n"
                                  "  --no-env                 read no environment variable\n"
                                  "  -h, --help               print this help\n"
                                  "  --version                print the version\n";

const char *take_file(Cli *cli) {
    const char *argument = *cli->next, *form;
    if (take_response_file(cli)) return NULL;
    if (cli->options_ended || argument[0] != '-' || !argument[1]) return *cli->next++;
    if (take_flag(cli, "-h") || take_flag(cli, "--help")) {
        printf("Usage: %s %s%s%s%s", cli->command, cli->help,
               strstr(cli->help, "[validation options]") ? validate_flags_help : "", common_help, limit_flags_help);
        exit(finish_printing(cli));
    }
    if (take_flag(cli, "--version")) {
        printf("smelt %s%s\n", smelt_version(), cli->stands_in ? ", standing in for SPIRV-Tools 2026.4" : "");
        exit(finish_printing(cli));
    }
    if (take_flag(cli, "--")) {
        cli->options_ended = true;
    } else if (take_flag(cli, "--no-env")) {
        cli->no_environment = true;
    } else if (take_value(cli, "--diagnostics", &form)) {
        cli->json = strcmp(form, "json") == 0;
        if (!cli->json && strcmp(form, "text") != 0) usage_error(cli, "--diagnostics is text or json, not '%s'", form);
    } else if (!take_limit_flag(cli)) {
        usage_error(cli, "unknown option '%s'", argument);
    }
    return NULL;
}

void take_only_file(Cli *cli, const char **path) {
    const char *file = take_file(cli);
    if (file && *path) usage_error(cli, "give one input, not both '%s' and '%s'", *path, file);
    if (file) *path = file;
}
