// Writing files, so that a failure or an interrupt leaves the old ones whole.
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "files.h"

static bool write_and_close(FILE *stream, const void *data, size_t size) {
    if (!stream) return false;
    bool is_written = !size || fwrite(data, 1, size, stream) == size;
    return (stream == stdout ? fflush(stream) : fclose(stream)) == 0 && is_written;
}

// A file is written beside its place, and then renamed.
typedef struct Draft {
    char *path, *target; // NULL for a stream
} Draft;

// A folder counts as one, which will fail to open.
static bool is_stream(const char *path) {
    FileKind kind = is_standard_stream(path) ? FileStream : kind_of_file(path);
    return kind == FileStream || kind == FileFolder;
}

// The draft's name is short, since the file's may be at the limit.
static bool write_draft(const Cli *cli, const Output *output, Draft *draft) {
    static atomic_uint serial;
    draft->target = is_link(output->path) ? real_path(output->path) : NULL; // a link stays a link
    if (!draft->target) draft->target = formatted(cli, "%s", output->path);
    draft->path = formatted(cli, "%.*s.smelt-%ld-%u.tmp", (int)(base_name(draft->target) - draft->target),
                            draft->target, process_id(), serial++);
    FILE *stream = create_file(draft->path);
    if (!stream && errno == ENOENT && cli->makes_folders) {
        make_folders_for(draft->path);
        stream = create_file(draft->path);
    }
    return write_and_close(stream, output->data, output->size);
}

// Returns the one that failed, or NULL.
static const Output *replace_files(const Cli *cli, const Output *outputs, Draft *drafts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!is_stream(outputs[i].path) && !write_draft(cli, &outputs[i], &drafts[i])) return &outputs[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (drafts[i].path && !move_file(drafts[i].path, drafts[i].target)) return &outputs[i];
    }
    return NULL;
}

static int complain_of(const Cli *cli, const char *path) {
    return complain(cli, EXIT_SYSTEM, "cannot write '%s': %s", is_standard_stream(path) ? "<stdout>" : path,
                    strerror(errno));
}

// Streams come first, since they may block, and cannot be taken back in any case.
int write_outputs(const Cli *cli, const Output *outputs, size_t count) {
    for (const Output *output = outputs; output < outputs + count; output++) {
        if (!is_stream(output->path)) continue;
        FILE *stream = is_standard_stream(output->path) ? stdout : fopen(output->path, "wb");
        if (!write_and_close(stream, output->data, output->size)) return complain_of(cli, output->path);
    }
    Draft *drafts = checked(cli, calloc(count + 1, sizeof *drafts));
    hold_interrupts();
    const Output *failed = replace_files(cli, outputs, drafts, count);
    int reason = errno;
    for (size_t i = 0; i < count; i++) {
        if (failed && drafts[i].path) remove(drafts[i].path);
        free(drafts[i].path);
        free(drafts[i].target);
    }
    release_interrupts();
    free(drafts);
    errno = reason;
    return failed ? complain_of(cli, failed->path) : EXIT_DONE; // only now, since a closed stderr ends the program
}

int write_output(const Cli *cli, const char *path, const void *data, size_t size) {
    return write_outputs(cli, &(Output){path, data, size}, 1);
}

static char *folder_of(const Cli *cli, const char *path) {
    return formatted(cli, "%.*s.", (int)(base_name(path) - path), path);
}

bool is_one_file(const Cli *cli, const char *path, const char *other) {
    if (!path || !other || is_stream(path) || is_stream(other)) return false;
    if (strcmp(path, other) == 0 || is_same_file(path, other)) return true;
    if (strcmp(base_name(path), base_name(other)) != 0) return false;
    char *folder = folder_of(cli, path), *other_folder = folder_of(cli, other);
    bool is_same = is_same_file(folder, other_folder);
    free(folder);
    free(other_folder);
    return is_same;
}
