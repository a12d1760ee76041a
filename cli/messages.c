// Printing diagnostics, and choosing the exit status.
#include <jansson.h>
#include <stdlib.h>

#include "files.h"
#include "smelt/optimize.h"

static const char *const severities[] = {"error", "warning", "note"};

static int exit_status(const Cli *cli, int status) { return cli->stands_in && status ? EXIT_REFUSED : status; }

bool wants_color(const Cli *cli, FILE *stream) {
    const char *no_color = cli->no_environment ? NULL : getenv("NO_COLOR");
    return is_terminal(stream) && !(no_color && *no_color);
}

void say(const Cli *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (cli->log) buffer_vformat(cli, cli->log, format, arguments);
    else vfprintf(stderr, format, arguments);
    va_end(arguments);
}

// ---- For people ----

// The library's text has a line for each diagnostic, followed by indented ones.
static void print_painted(const Cli *cli, const smelt_result *result) {
    static const char *const inks[] = {"\x1b[1;31m", "\x1b[1;35m", "\x1b[1;36m"}; // red, magenta, cyan
    static const char bold[] = "\x1b[1m", plain[] = "\x1b[0m";
    size_t index = 0;
    for (const char *line = smelt_result_messages(result), *end; (end = strchr(line, '\n')); line = end + 1) {
        const smelt_diagnostic *diagnostic = *line == ' ' ? NULL : smelt_result_diagnostic(result, index++);
        char label[16];
        snprintf(label, sizeof label, "%s:", severities[diagnostic ? diagnostic->severity : SMELT_ERROR]);
        const char *found = diagnostic ? strstr(line, label) : NULL;
        if (found && found < end) {
            say(cli, "%s%.*s%s%s%s", bold, (int)(found - line), line, inks[diagnostic->severity], label, plain);
            line = found + strlen(label);
        }
        say(cli, "%.*s\n", (int)(end - line), line);
    }
}

// ---- For tools ----

static json_t *json_unless_zero(uint32_t number) { return number ? json_integer(number) : NULL; }

static void print_json(const Cli *cli, const smelt_diagnostic *diagnostic) {
    json_t *object = json_pack("{ss ss ss* ss* so* so* so* ss* ss* ss*}",                            //
                               "severity", severities[diagnostic->severity],                         //
                               "message", diagnostic->message,                                       //
                               "input", diagnostic->input,                                           //
                               "file", diagnostic->file,                                             //
                               "line", json_unless_zero(diagnostic->line),                           //
                               "column", json_unless_zero(diagnostic->column),                       //
                               "instruction_index", json_unless_zero(diagnostic->instruction_index), //
                               "instruction", diagnostic->instruction,                               //
                               "rule", diagnostic->rule,                                             //
                               "flag", diagnostic->flag);
    char *line = json_dumps(object, 0);
    if (line) say(cli, "%s\n", line);
    free(line);
    json_decref(object);
}

// ---- For the peers' clients ----

static void print_as_peer(const Cli *cli, FILE *stream, const char *label, const smelt_diagnostic *diagnostic) {
    fprintf(stream, "%s: ", label);
    if (strcmp(cli->command, "spirv-as") == 0) {
        fprintf(stream, "%u: %u: ", diagnostic->line ? diagnostic->line : 1, diagnostic->line ? diagnostic->column : 1);
    } else {
        fprintf(stream, "%s%u: ", strcmp(cli->command, "spirv-dis") == 0 ? "" : "line ", diagnostic->instruction_index);
        // A client may keep this line alone, so it holds all that helps.
        if (diagnostic->line)
            fprintf(stream, "%s:%u: ", diagnostic->file ? diagnostic->file : diagnostic->input, diagnostic->line);
    }
    if (diagnostic->rule) fprintf(stream, "[%s] ", diagnostic->rule);
    fputs(diagnostic->message, stream);
    if (diagnostic->flag) fprintf(stream, " (allowed by %s)", diagnostic->flag);
    if (diagnostic->instruction && stream == stderr) fprintf(stream, "\n  %s", diagnostic->instruction);
    fputc('\n', stream);
}

// The peers stop at their first error, and rust-gpu shows the last line that begins with "error:". So only the
// first does. Warnings go where the peers put them, unless the output goes there too.
static void print_all_as_peer(const Cli *cli, const smelt_result *result, bool is_stdout_taken) {
    bool has_error = false;
    for (size_t i = 0; i < smelt_result_diagnostic_count(result); i++) {
        const smelt_diagnostic *diagnostic = smelt_result_diagnostic(result, i);
        if (diagnostic->severity == SMELT_ERROR) {
            print_as_peer(cli, stderr, has_error ? "also" : "error", diagnostic);
            has_error = true;
        } else {
            print_as_peer(cli, is_stdout_taken ? stderr : stdout,
                          diagnostic->severity == SMELT_WARNING ? "warning" : "info", diagnostic);
        }
    }
}

// ---- Choosing among them ----

static int report_beside(const Cli *cli, const smelt_result *result, bool is_stdout_taken) {
    static const int statuses[] = {
        [SMELT_OK] = EXIT_DONE,
        [SMELT_INVALID_INPUT] = EXIT_REFUSED,
        [SMELT_UNSUPPORTED] = EXIT_REFUSED,
        [SMELT_LIMIT_EXCEEDED] = EXIT_REFUSED,
        [SMELT_INVALID_ARGUMENT] = EXIT_USAGE,
        [SMELT_OUT_OF_MEMORY] = EXIT_SYSTEM,
        [SMELT_SYSTEM_ERROR] = EXIT_SYSTEM,
        [SMELT_INTERNAL_ERROR] = EXIT_FAULT,
        [SMELT_CANCELLED] = EXIT_SYSTEM,
    };
    if (!result) return complain(cli, EXIT_SYSTEM, "out of memory");
    if (cli->json) {
        for (size_t i = 0; i < smelt_result_diagnostic_count(result); i++) {
            print_json(cli, smelt_result_diagnostic(result, i));
        }
    } else if (cli->stands_in) {
        print_all_as_peer(cli, result, is_stdout_taken);
    } else if (*smelt_result_messages(result) && wants_color(cli, stderr)) {
        print_painted(cli, result);
    } else {
        say(cli, "%s", smelt_result_messages(result));
    }
    return exit_status(cli, statuses[smelt_result_status(result)]);
}

int report(const Cli *cli, const smelt_result *result) { return report_beside(cli, result, false); }

static void print_own_error(const Cli *cli, const char *format, va_list arguments) {
    char raw[4096], message[4 * sizeof raw];
    vsnprintf(raw, sizeof raw, format, arguments);
    smelt_printable(message, sizeof message, raw);
    if (cli->json) print_json(cli, &(smelt_diagnostic){.message = message});
    else if (cli->stands_in) say(cli, "error: %s\n", message);
    else say(cli, "%s: error: %s\n", cli->command, message);
}

int complain(const Cli *cli, int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_own_error(cli, format, arguments);
    va_end(arguments);
    return exit_status(cli, status);
}

void usage_error(const Cli *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_own_error(cli, format, arguments);
    va_end(arguments);
    if (!cli->json) say(cli, "Try '%s --help'.\n", cli->command);
    exit(exit_status(cli, EXIT_USAGE));
}

int finish(const Cli *cli, smelt_result *result, const char *path) {
    fputs(smelt_result_report(result), stderr);
    int status = report_beside(cli, result, is_standard_stream(path));
    if (status == EXIT_DONE) status = write_output(cli, path, smelt_result_data(result), smelt_result_size(result));
    smelt_result_destroy(result);
    return status;
}
