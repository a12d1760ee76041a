// smelt printf
#include <stdlib.h>

#include "json_reader.h"
#include "programs.h"
#include "smelt/msl.h"

static int decode(const Cli *cli, Node *reflection, const char *path) {
    Node metal = node_member(reflection, "metal"), list = node_member(&metal, "printf_formats");
    const char **formats = NULL;
    size_t count = 0;
    while (count < node_length(&list)) {
        Node item = node_item(&list, count);
        const char *format = node_string(&item);
        APPEND(cli, formats, count, format);
    }
    smelt_input buffer = {0};
    int status = EXIT_SYSTEM;
    if (read_file(cli, path, 0, &buffer))
        status = finish(cli, smelt_msl_decode_printf(cli->context, formats, count, buffer.data, buffer.size), "-");
    free((void *)buffer.data);
    free((void *)formats);
    return status;
}

static int run(Cli *cli) {
    const char *path = NULL, *reflection_path = NULL;
    while (*cli->next) {
        if (!take_value(cli, "--reflection", &reflection_path)) take_only_file(cli, &path);
    }
    if (!path || !reflection_path) usage_error(cli, "give a buffer's file, and --reflection");
    open_context(cli, NULL, NULL);
    Node reflection = node_load(cli, reflection_path);
    int status = decode(cli, &reflection, path);
    json_decref(reflection.value);
    return status;
}

const Command printf_command = {
    .name = "printf",
    .summary = "show what a kernel printed on Metal",
    .help = "--reflection FILE.json BUFFER\n\n"
            "Writes the text that a kernel's printf left in its buffer, whose bytes the file holds.\n\n"
            "  --reflection FILE   as smelt compile --reflect wrote it\n",
    .run = run,
};
