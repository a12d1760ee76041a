// smelt dis
#include <stdlib.h>

#include "programs.h"

static const FlagBit flags[] = {
    {"--raw-id", SMELT_DISASSEMBLE_RAW_IDS},
    {"--no-header", SMELT_DISASSEMBLE_NO_HEADER},
    {"--no-indent", SMELT_DISASSEMBLE_NO_INDENT},
    {"--nested-indent", SMELT_DISASSEMBLE_NESTED_INDENT},
    {"--reorder-blocks", SMELT_DISASSEMBLE_REORDER_BLOCKS},
    {"--offsets", SMELT_DISASSEMBLE_OFFSETS},
    {"--comment", SMELT_DISASSEMBLE_COMMENTS},
    {"--handle-unknown-opcodes", SMELT_DISASSEMBLE_UNKNOWN_OPCODES},
};

typedef enum Coloring { ColorOnTerminal, ColorAlways, ColorNever } Coloring;

static int run(Cli *cli) {
    smelt_disassemble_options options = {.struct_size = sizeof options};
    const char *path = NULL, *output = "-";
    Coloring coloring = ColorOnTerminal;
    while (*cli->next) {
        if (take_value(cli, "-o", &output) || take_flag_bit(cli, flags, COUNT_OF(flags), &options.flags)) continue;
        if (take_flag(cli, "--color")) coloring = ColorAlways;
        else if (take_flag(cli, "--no-color")) coloring = ColorNever;
        else take_only_file(cli, &path);
    }
    bool is_standard = is_standard_stream(output);
    if (is_standard && (coloring == ColorOnTerminal ? wants_color(cli, stdout) : coloring == ColorAlways)) {
        options.flags |= SMELT_DISASSEMBLE_COLOR;
    }

    open_context(cli, NULL, NULL);
    smelt_input input;
    if (!read_input(cli, path ? path : "-", &input)) return EXIT_SYSTEM;
    smelt_result *result = smelt_disassemble(cli->context, &input, &options);
    free((void *)input.data);
    // The text up to a fault is for reading; a file that held it would pass for the whole.
    if (is_standard && smelt_result_status(result) != SMELT_OK) {
        write_output(cli, output, smelt_result_data(result), smelt_result_size(result));
    }
    return finish(cli, result, output);
}

const Command dis_command = {
    .name = "dis",
    .peer = "spirv-dis",
    .summary = "disassemble a module",
    .help = "[options] [FILE]\n\n"
            "Disassembles the module in FILE, or in standard input; a damaged one, up to the fault.\n\n"
            "  -o FILE                  the output; default: standard output\n"
            "  --raw-id                 write ids as numbers, not as friendly names\n"
            "  --no-header              leave out the comments that give the module's header\n"
            "  --no-indent              do not line the opcodes up\n"
            "  --nested-indent          indent blocks by their structured control flow\n"
            "  --reorder-blocks         put blocks in the order of their structured control flow\n"
            "  --offsets                give each instruction's byte offset\n"
            "  --comment                mark the sections, and show decorations beside their ids\n"
            "  --handle-unknown-opcodes write what the grammar lacks as OpUnknown\n"
            "  --color, --no-color      default: colour on a terminal\n",
    .run = run,
};
