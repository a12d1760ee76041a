// Allocation that ends the program if it fails.
#include <jansson.h>
#include <stdlib.h>

#include "cli.h"

void *checked(const Cli *cli, void *memory) {
    if (memory) return memory;
    Cli unbuffered = *cli;
    unbuffered.log = NULL;
    json_set_alloc_funcs(malloc, free); // for the message
    exit(complain(&unbuffered, EXIT_SYSTEM, "out of memory"));
}

static const Cli *json_user;

static void *allocate_for_json(size_t size) { return checked(json_user, malloc(size)); }

void check_json_memory(const Cli *cli) {
    json_user = cli;
    json_set_alloc_funcs(allocate_for_json, free);
}

void *grown(const Cli *cli, const void *items, size_t count, size_t size) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? checked(cli, realloc((void *)items, (count ? 2 * count : 1) * size)) : (void *)items;
}

void *owned(Cli *cli, void *memory) {
    checked(cli, memory);
    APPEND(cli, cli->owned, cli->owned_count, memory);
    return memory;
}

void release_owned(Cli *cli) {
    for (size_t i = 0; i < cli->owned_count; i++) free(cli->owned[i]);
    free((void *)cli->owned);
    release_names(&cli->option_files);
}

void buffer_vformat(const Cli *cli, Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (buffer->length + length >= buffer->capacity) {
        buffer->capacity = 2 * buffer->length + length + 1;
        buffer->data = checked(cli, realloc(buffer->data, buffer->capacity));
    }
    buffer->length += (size_t)vsnprintf(buffer->data + buffer->length, length + 1, format, arguments);
}

void buffer_format(const Cli *cli, Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(cli, buffer, format, arguments);
    va_end(arguments);
}

char *formatted(const Cli *cli, const char *format, ...) {
    Buffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(cli, &buffer, format, arguments);
    va_end(arguments);
    return buffer.data;
}

void add_name(const Cli *cli, Names *names, const char *name) {
    char *copy = formatted(cli, "%s", name);
    APPEND(cli, names->list, names->count, copy);
}

void release_names(Names *names) {
    for (size_t i = 0; i < names->count; i++) free(names->list[i]);
    free((void *)names->list);
}
