// Reading files, and finding the modules in folders.
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#include "files.h"

// Stops once it has more than the library takes, so that the library refuses an endless input by name.
static bool read_stream(FILE *stream, uint64_t limit, smelt_input *input) {
    if (!limit || limit > INT32_MAX) limit = INT32_MAX;
    char *data = NULL;
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        char *grown = realloc(data, capacity);
        if (!grown) break;
        data = grown;
        input->size += fread(data + input->size, 1, capacity - input->size, stream);
        if (ferror(stream)) break;
        if (input->size < capacity || capacity > limit) {
            input->data = data;
            return true;
        }
    }
    free(data);
    return false;
}

bool read_file(const Cli *cli, const char *path, uint64_t limit, smelt_input *input) {
    bool is_standard = is_standard_stream(path);
    *input = (smelt_input){.struct_size = sizeof *input, .name = is_standard ? "<stdin>" : path};
    FILE *stream = is_standard ? stdin : fopen(path, "rb");
    bool is_read = stream && read_stream(stream, limit, input);
    if (!is_read) complain(cli, EXIT_SYSTEM, "cannot read '%s': %s", input->name, strerror(errno));
    if (stream && !is_standard) fclose(stream);
    return is_read;
}

bool read_input(const Cli *cli, const char *path, smelt_input *input) {
    return read_file(cli, path, cli->limits.max_input_size, input);
}

size_t byte_order_mark_size(const char *text, size_t size) {
    static const char mark[] = "\xef\xbb\xbf";
    return size >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

static int by_name(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

// In the order of their bytes. Returns false with the reason in errno.
static bool list_folder(const Cli *cli, const char *path, Names *names) {
    DIR *folder = opendir(path);
    if (!folder) return false;
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) add_name(cli, names, entry->d_name);
    }
    int reason = errno;
    closedir(folder);
    if (names->count) qsort((void *)names->list, names->count, sizeof *names->list, by_name);
    errno = reason;
    return !reason;
}

// The recursion is no deeper than the longest path, and follows no link to a folder.
static int visit_folder(const Cli *cli, const char *folder, Visitor *visit, const void *user) {
    Names names = {0};
    int worst = EXIT_DONE;
    if (!list_folder(cli, folder, &names))
        worst = complain(cli, EXIT_SYSTEM, "cannot read '%s': %s", folder, strerror(errno));
    for (size_t i = 0; i < names.count; i++) {
        const char *extension = strrchr(names.list[i], '.');
        char *path = formatted(cli, "%s%s%s", folder, *base_name(folder) ? "/" : "", names.list[i]);
        int status = EXIT_DONE;
        if (kind_of_file(path) == FileFolder && !is_link(path)) status = visit_folder(cli, path, visit, user);
        else if (extension && strcmp(extension, ".spv") == 0) status = visit(cli, path, user);
        worst = worse_status(worst, status);
        free(path);
    }
    release_names(&names);
    return worst;
}

int visit_modules(const Cli *cli, const char *path, Visitor *visit, const void *user) {
    bool is_folder = !is_standard_stream(path) && kind_of_file(path) == FileFolder;
    return is_folder ? visit_folder(cli, path, visit, user) : visit(cli, path, user);
}

void take_input(Cli *cli, Inputs *inputs) {
    smelt_input input = {.name = take_file(cli)};
    if (input.name) APPEND(cli, inputs->list, inputs->count, input);
}

bool read_inputs(const Cli *cli, Inputs *inputs) {
    if (!inputs->count) usage_error(cli, "no input file");
    bool has_all = true;
    for (size_t i = 0; i < inputs->count; i++) {
        smelt_input input;
        if (read_input(cli, inputs->list[i].name, &input)) inputs->list[i] = input;
        else has_all = false;
    }
    return has_all;
}

void release_inputs(Inputs *inputs) {
    for (size_t i = 0; i < inputs->count; i++) free((void *)inputs->list[i].data);
    free(inputs->list);
}
