// Picks the command, from the first argument or from the name under which the program was started.
#include <string.h>

#include "files.h"

extern const Command compile_command;
extern const Command as_command;
extern const Command dis_command;
extern const Command val_command;
extern const Command opt_command;
extern const Command reflect_command;
extern const Command link_command;
extern const Command libclc_command;
extern const Command cfg_command;
extern const Command printf_command;

static const Command *const commands[] = {
    &compile_command, &as_command,     &dis_command,     &val_command, &opt_command,
    &link_command,    &libclc_command, &reflect_command, &cfg_command, &printf_command,
};

static void print_help(FILE *stream) {
    fputs("Usage: smelt COMMAND [options] FILE\n\n"
          "Takes GPU code from SPIR-V to where it runs.\n\n"
          "    smelt compile shader.spv -o shader.metal\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\n'smelt COMMAND --help' lists a command's options. A FILE of '-' is standard input or output.\n"
        "Exit status: 0 done, 1 input refused, 2 wrong usage, 3 a file or another program failed, 70 a fault in Smelt.\n",
        stream);
}

static int run(const Command *command, Cli cli) {
    cli.help = command->help;
    check_json_memory(&cli);
    int status = command->run(&cli);
    smelt_context_destroy(cli.context);
    release_owned(&cli);
    return cli.stands_in && status ? EXIT_REFUSED : status;
}

int main(int count, char **arguments) {
    prepare_streams();
    for (size_t i = 0; count > 0 && i < COUNT_OF(commands); i++) {
        if (commands[i]->peer && is_program(arguments[0], commands[i]->peer)) {
            return run(commands[i], (Cli){.next = arguments + 1, .command = commands[i]->peer, .stands_in = true});
        }
    }
    if (count < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(arguments[1], commands[i]->name) != 0) continue;
        char name[32];
        snprintf(name, sizeof name, "smelt %s", commands[i]->name);
        return run(commands[i], (Cli){.next = arguments + 2, .command = name});
    }
    Cli cli = {.next = arguments + 1, .command = "smelt"};
    if (take_flag(&cli, "--help") || take_flag(&cli, "-h") || take_flag(&cli, "help")) print_help(stdout);
    else if (take_flag(&cli, "--version")) printf("smelt %s\n", smelt_version());
    else usage_error(&cli, "unknown command '%s'", arguments[1]);
    return finish_printing(&cli);
}
