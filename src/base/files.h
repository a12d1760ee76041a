// The file system. Paths are UTF-8 on Windows too. These functions report nothing: on failure, errno says why.
#pragma once

#include "base/bytes.h"
#include "base/job.h"

typedef VEC(const char *) Strings;

bool is_folder(const char *path);

// Changes when the file does. All zero for what is not a regular file.
typedef struct FileStamp {
    uint64_t size, modified;
} FileStamp;

FileStamp file_stamp(const char *path);

// A descriptor, or a handle of Windows.
typedef intptr_t FileHandle;

// Maps a regular file until the job ends.
bool file_map(Job *job, const char *path, Bytes *bytes);
bool file_map_open(Job *job, FileHandle file, Bytes *bytes);

// A temporary file that lasts until the job ends, at the start of `content`; or -1.
FileHandle file_open_nameless(Job *job, Bytes content);

// A new folder within `parent`, for the user alone, that goes with all in it when the job ends; or NULL. If `parent`
// is NULL, it is the system's folder for temporary files.
const char *folder_open_private(Job *job, const char *parent);

void files_release_all(Job *job);

// Reads a regular file of at most `limit` bytes, and notes the time as that of its last use.
bool file_read_and_touch(Arena *arena, const char *path, size_t limit, Bytes *bytes);

// The file appears whole or not at all. Until then it is `path` with a suffix. Missing folders are made, for the
// user alone.
bool file_write_whole(Arena *arena, const char *path, Bytes bytes);

void file_remove(const char *path);

typedef struct Listed {
    FileStamp stamp;
    char name[64]; // a file with a longer one is not listed
} Listed;

// Returns how many files have names that `is_ours` accepts, which may be more than the `capacity` that it lists.
size_t folder_list(const char *path, bool (*is_ours)(const char *name), Listed *files, size_t capacity);

// Removes the least recently used of the files whose names `is_ours` accepts, until the rest take at most `limit`
// bytes.
void folder_trim(Arena *arena, const char *path, bool (*is_ours)(const char *name), uint64_t limit);
