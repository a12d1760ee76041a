// --depfile, in the part of Make's syntax that Ninja and CMake read too.

#include "compile.h"

// Make has no way to quote these, and would run what follows a semicolon or "!=".
static bool can_be_written(const char *name) {
    if (strstr(name, "!=")) return false;
    for (const char *at = name; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == ';' || *at == '|' || (*at == '\\' && !at[1])) return false;
    }
    return true;
}

static void add_escaped(const Cli *cli, Buffer *depfile, const char *name) {
    for (const char *at = name; *at; at++) {
        bool is_drive = at == name + 1 && (at[1] == '/' || at[1] == '\\');
        bool quotes_space = *at == '\\' && at[strspn(at, "\\")] == ' ';
        bool needs_slash = *at == ' ' || *at == '#' || (*at == ':' && !is_drive) || quotes_space;
        buffer_format(cli, depfile, "%s%c", needs_slash ? "\\" : *at == '$' ? "$" : "", *at);
    }
}

static bool is_among(const char *name, char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, names[i]) == 0) return true;
    }
    return false;
}

static int add_file(const Cli *cli, Buffer *depfile, const char *before, const char *name) {
    if (!can_be_written(name)) return complain(cli, EXIT_SYSTEM, "a depfile cannot hold the name '%s'", name);
    bool may_set_variable = name[strcspn(name, "=/\\")] == '='; // which then gets a name that no makefile uses
    buffer_format(cli, depfile, "%s%s", before, may_set_variable ? "./" : "");
    add_escaped(cli, depfile, name);
    return EXIT_DONE;
}

int make_rule(const Cli *cli, Unit *unit, Names dependencies) {
    Buffer *depfile = &unit->rule;
    int status = add_file(cli, depfile, "", unit->output);
    buffer_format(cli, depfile, ":");
    const Names lists[] = {dependencies, cli->option_files};
    for (size_t k = 0; k < COUNT_OF(lists); k++) {
        for (size_t i = 0; i < lists[k].count && status == EXIT_DONE; i++) {
            const char *name = lists[k].list[i];
            if (!is_standard_stream(name) && !is_among(name, lists[k].list, i))
                status = add_file(cli, depfile, " ", name);
        }
    }
    buffer_format(cli, depfile, "\n");
    return status;
}
