// What all the commands of `smelt` share: their arguments, memory and messages. The program uses the library's public
// API alone. Wrong usage and a lack of memory end it at once.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "smelt/tools.h"
#include "system.h"

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_KIND gnu_printf // as MinGW's is; to its gcc, `printf` is Microsoft's
#else
#define PRINTF_KIND printf
#endif

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(PRINTF_KIND, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { EXIT_DONE = 0, EXIT_REFUSED = 1, EXIT_USAGE = 2, EXIT_SYSTEM = 3, EXIT_FAULT = 70 };

static inline int worse_status(int one, int other) { return one > other ? one : other; }

static inline bool begins_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

typedef struct Buffer {
    char *data; // terminated, unless it is NULL
    size_t length, capacity;
} Buffer;

typedef struct Names {
    char **list;
    size_t count;
} Names;

typedef struct Cli {
    char **next;         // the arguments not yet taken, ending in NULL
    const char *command; // "smelt val", or "spirv-val"
    const char *help;
    bool stands_in;      // started under a peer's name: every failure exits 1, and messages have its shape
    bool options_ended;  // by "--"
    bool json;           // --diagnostics=json
    bool no_environment; // --no-env
    bool makes_folders;  // for the files that it writes
    Buffer *log;         // unless NULL, where messages wait, and not on standard error
    smelt_tools tools;
    smelt_context_options limits;
    smelt_context *context; // once it is opened
    Names option_files;     // that arguments came from
    void **owned;
    size_t owned_count;
} Cli;

typedef struct Command {
    const char *name;
    const char *peer; // the SPIRV-Tools program for which it stands in, or NULL
    const char *summary, *help;
    int (*run)(Cli *cli);
} Command;

// ---- arguments.c ----

// Each takes the next argument if it matches. A value is the rest after "=", or the argument that follows.
bool take_flag(Cli *cli, const char *name);
bool take_value(Cli *cli, const char *name, const char **value);
bool take_number(Cli *cli, const char *name, uint32_t *value);

typedef struct FlagBit {
    const char *name;
    uint32_t bit;
} FlagBit;

bool take_flag_bit(Cli *cli, const FlagBit *table, size_t count, uint32_t *flags);

// The last resort of a command's loop: handles the options that all commands have and returns NULL, or
// returns a file's name, or exits on an unknown option.
const char *take_file(Cli *cli);

// The same for a command that takes one file, whose name goes to `*path`.
void take_only_file(Cli *cli, const char **path);

uint32_t parse_number(const Cli *cli, const char *option, const char *text);

// ---- words.c ----

// Takes "@FILE", unless a file has that name, and puts the words of FILE in its place.
bool take_response_file(Cli *cli);

// The words of a command, and then NULL.
const char **split_command(Cli *cli, const char *option, const char *text);

// A file of options, without its byte order mark. Exits if it cannot be read.
char *read_text(Cli *cli, const char *path);

// ---- memory.c ----

// Exits if `memory` is NULL. What is owned is freed when the command ends.
void *checked(const Cli *cli, void *memory);
void *owned(Cli *cli, void *memory);
void release_owned(Cli *cli);

// Likewise for jansson, which would otherwise leave out what it has no memory for.
void check_json_memory(const Cli *cli);

// Room for one more item in an array that only this function grows.
void *grown(const Cli *cli, const void *items, size_t count, size_t size);

#define APPEND(cli, items, count, item) \
    ((items) = grown(cli, items, count, sizeof *(items)), memcpy((void *)&(items)[(count)++], &(item), sizeof(item)))

void buffer_vformat(const Cli *cli, Buffer *buffer, const char *format, va_list arguments);
void buffer_format(const Cli *cli, Buffer *buffer, const char *format, ...) PRINTF_LIKE(3);

// The caller frees it.
char *formatted(const Cli *cli, const char *format, ...) PRINTF_LIKE(2);

// The list has its own copy.
void add_name(const Cli *cli, Names *names, const char *name);
void release_names(Names *names);

// ---- limit_flags.c ----

extern const char limit_flags_help[];
bool take_limit_flag(Cli *cli);
bool take_limit(Cli *cli, const char *name, uint32_t *limit);

// ---- messages.c ----

// Prints to standard error, or to the log.
void say(const Cli *cli, const char *format, ...) PRINTF_LIKE(2);

// Prints a result's diagnostics, and returns the exit status that it calls for.
int report(const Cli *cli, const smelt_result *result);

// Prints an error of the program's own, and returns the exit status for it.
int complain(const Cli *cli, int status, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void usage_error(const Cli *cli, const char *format, ...) PRINTF_LIKE(2);

bool wants_color(const Cli *cli, FILE *stream);

// Reports the result, writes its output if it succeeded, destroys it, and returns the exit status.
int finish(const Cli *cli, smelt_result *result, const char *path);
