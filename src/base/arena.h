// All memory comes from arenas, and every arena belongs to a job, so a job that unwinds leaks nothing.
// Allocation never returns NULL: it fails the job instead.
#pragma once

#include <string.h>

#include "base/common.h"

typedef struct Job Job;
typedef struct Chunk Chunk;

typedef struct Arena {
    char *cursor, *end;
    Job *job;
    Chunk *chunks;
    struct Arena *previous, *next; // the job's other arenas
} Arena;

// Opening and closing cost a few nanoseconds, since the job reuses closed arenas' memory. A pass opens
// one for its working data.
Arena *arena_open(Job *job);
void arena_close(Arena *arena);

// Makes the memory of `other` last as long as `arena`. Nothing more may be allocated from `other`.
void arena_absorb(Arena *arena, Arena *other);

// Closes all the job's arenas but `kept`, which may be NULL, and gives their memory back.
void arena_close_all(Job *job, Arena *kept);

// Allocations above this size have a chunk to themselves, and grow in place.
// Under AddressSanitizer all do, so that it sees every overrun.
#if defined(SMELT_SANITIZE)
enum { ARENA_LARGE = 0 };
#else
enum { ARENA_LARGE = 16 << 10 };
#endif

void *arena_alloc_slow(Arena *arena, size_t size);

// Uninitialized, aligned to 8.
static inline void *arena_alloc(Arena *arena, size_t size) {
    if (size > ARENA_LARGE || size > (size_t)(arena->end - arena->cursor)) return arena_alloc_slow(arena, size);
    void *memory = arena->cursor;
    arena->cursor += (size + 7) & ~(size_t)7;
    return memory;
}

static inline void *arena_zeroed(Arena *arena, size_t size) { return memset(arena_alloc(arena, size), 0, size); }

// Takes in one piece the room for small allocations that will add up to about `size`.
void arena_reserve(Arena *arena, size_t size);

// `memory` is NULL, or came from this arena with exactly `old_size`.
void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size);

void *arena_copy(Arena *arena, const void *memory, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);

#define NEW(arena, Type) ((Type *)arena_zeroed(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (size_t)(count)))
#define NEW_UNSET(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
