// What the program needs of the operating system, beyond C's library, dirent.h and POSIX threads.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Makes the standard streams carry bytes as they are, a terminal show UTF-8 and colours, and a write that is too large
// fail without ending the program.
void prepare_streams(void);

// Asks the C library not to give freed memory back to the system. For one job after another, on several threads, to
// take it again would cost page faults, and each thread would hold up the others.
void keep_freed_memory(void);

bool is_terminal(FILE *stream);
uint32_t processor_count(void);

// "NAME=VALUE" strings, and then NULL.
const char *const *whole_environment(void);

// The folder that the environment names for temporary files, or NULL.
const char *temporary_folder(void);

// Writes the path of `name` in the user's folder of caches. Returns false if the environment names none.
bool name_in_caches(char *path, size_t capacity, const char *name);

// What follows the last of the path's folders.
const char *base_name(const char *path);

// Whether `path`, the first of the arguments, is that of a program called `name`.
bool is_program(const char *path, const char *name);

// A stream is a device or a pipe.
typedef enum FileKind { FileAbsent, FileRegular, FileFolder, FileStream } FileKind;

// It follows links.
FileKind kind_of_file(const char *path);
bool is_link(const char *path);

// The path with no link in it, for the caller to free; or NULL.
char *real_path(const char *path);

// -1 if there is nothing of that name.
int64_t size_of_file(const char *path);
bool is_same_file(const char *path, const char *other);

// Makes the folders above a file. A failure shows when the file is written.
void make_folders_for(const char *path);

// Opens a file for writing, unless it exists. Like the next, it leaves the reason for a failure in errno.
FILE *create_file(const char *path);

// Renames a file, over any that has the new name.
bool move_file(const char *from, const char *to);

long process_id(void);

// Has `note` called, with a number above 0, on each request from outside to end the program.
void catch_interrupts(void (*note)(int number));

// Ends the program as that request would have.
void die_of_interrupt(int number);
_Noreturn void sleep_forever(void);

// ---- interrupts.c ----

// Between these two, on any thread, an interrupt does not end the program, which has temporary files or children.
// It cancels the library's calls instead, and ends the program once no thread is between the two.
void hold_interrupts(void);
void release_interrupts(void);
uint32_t is_interrupted(void *unused);
