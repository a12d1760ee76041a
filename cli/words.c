// Arguments that come as text: response files, and the commands of other programs.
#include <stdlib.h>

#include "files.h"

enum { MOST_RESPONSE_FILES = 1000 }; // which ends one that names itself

static const char blanks[] = " \t\r\n";

// A backslash is literal except before a quote or a space, so that a Windows path needs no care.
static char *copy_word(const Cli *cli, char *from, const char *source) {
    char *to = from, quote = 0;
    for (; *from && (quote || !strchr(blanks, *from)); from++) {
        bool is_escape =
            *from == '\\' && from[1] && (quote ? quote == '"' && from[1] == '"' : strchr("\"' ", from[1]) != NULL);
        if (is_escape) *to++ = *++from;
        else if (quote ? *from == quote : *from == '"' || *from == '\'') quote = quote ? '\0' : *from;
        else *to++ = *from;
    }
    if (quote) usage_error(cli, "a quote is not closed in %s", source);
    char *rest = from + (*from != '\0');
    *to = '\0';
    return rest;
}

// Splits `text` in place. The list has room for `spare` more words, and ends in NULL.
static char **split(Cli *cli, char *text, const char *source, size_t spare) {
    char **words = owned(cli, calloc(strlen(text) / 2 + spare + 2, sizeof *words));
    for (char **word = words; *(text += strspn(text, blanks)); word++) {
        *word = text;
        text = copy_word(cli, text, source);
    }
    return words;
}

const char **split_command(Cli *cli, const char *option, const char *text) {
    char **words = split(cli, owned(cli, formatted(cli, "%s", text)), option, 0);
    if (!*words || !**words) usage_error(cli, "%s needs a command", option);
    return (const char **)words;
}

char *read_text(Cli *cli, const char *path) {
    smelt_input file;
    if (!read_file(cli, path, 0, &file)) exit(cli->stands_in ? EXIT_REFUSED : EXIT_SYSTEM);
    char *text = owned(cli, realloc((void *)file.data, file.size + 1));
    text[file.size] = '\0';
    if (strlen(text) != file.size) usage_error(cli, "'%s' is not UTF-8 text", path);
    add_name(cli, &cli->option_files, path);
    return text + byte_order_mark_size(text, file.size);
}

bool take_response_file(Cli *cli) {
    const char *argument = *cli->next;
    if (cli->options_ended || argument[0] != '@' || !argument[1] || size_of_file(argument) >= 0) return false;
    if (cli->option_files.count >= MOST_RESPONSE_FILES)
        usage_error(cli, "there are more than %d response files; does '%s' name itself?", MOST_RESPONSE_FILES,
                    argument + 1);
    size_t rest = 0, count = 0;
    while (cli->next[1 + rest]) rest++;
    char **words = split(cli, read_text(cli, argument + 1), argument + 1, rest);
    while (words[count]) count++;
    memcpy((void *)(words + count), (const void *)(cli->next + 1), rest * sizeof *words);
    cli->next = words;
    return true;
}
