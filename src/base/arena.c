#include "base/arena.h"

#include "base/job.h"

struct Chunk {
    Chunk *previous, *next;
    uint64_t size; // with this header
};

// Chunks of exactly this size are the ones that a job reuses.
enum { CHUNK_SIZE = ARENA_LARGE ? 64 << 10 : 256 };

static Chunk *resize_chunk(Job *job, Chunk *chunk, size_t size) {
    job_stop_if_cancelled(job);
    size_t old_size = chunk ? (size_t)chunk->size : 0;
    if (size > job->settings.max_memory || job->bytes_held - old_size + size > job->settings.max_memory) {
        job->is_past_memory_limit = true;
        job_unwind(job, SMELT_LIMIT_EXCEEDED, PAST_MEMORY_LIMIT);
    }
    Chunk *resized = job->settings.allocator.reallocate(job->settings.allocator.user, chunk, old_size, size);
    if (!resized) job_unwind(job, SMELT_OUT_OF_MEMORY, "out of memory");
    job->bytes_held += size - old_size;
    resized->size = size;
    return resized;
}

static void free_chunk(Job *job, Chunk *chunk) {
    job->bytes_held -= chunk->size;
    job->settings.allocator.reallocate(job->settings.allocator.user, chunk, (size_t)chunk->size, 0);
}

static Chunk *standard_chunk(Job *job) {
    Chunk *chunk = job->spare_chunks;
    if (!chunk) return resize_chunk(job, NULL, CHUNK_SIZE);
    job->spare_chunks = chunk->next;
    return chunk;
}

static void *adopt(Arena *arena, Chunk *chunk) {
    chunk->previous = NULL;
    chunk->next = arena->chunks;
    if (chunk->next) chunk->next->previous = chunk;
    arena->chunks = chunk;
    return chunk + 1;
}

static size_t with_header(size_t size) { return size > SIZE_MAX - sizeof(Chunk) ? SIZE_MAX : size + sizeof(Chunk); }

Arena *arena_open(Job *job) {
    job_stop_if_cancelled(job); // each pass comes by here
    Chunk *chunk = standard_chunk(job);
    Arena *arena = (Arena *)(chunk + 1);
    *arena = (Arena){.cursor = (char *)(arena + 1), .end = (char *)chunk + CHUNK_SIZE, .job = job, .next = job->arenas};
    adopt(arena, chunk);
    if (arena->next) arena->next->previous = arena;
    job->arenas = arena;
    return arena;
}

void arena_close(Arena *arena) {
    Job *job = arena->job;
    *(arena->previous ? &arena->previous->next : &job->arenas) = arena->next;
    if (arena->next) arena->next->previous = arena->previous;
    for (Chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        if (chunk->size == CHUNK_SIZE) {
            chunk->next = job->spare_chunks;
            job->spare_chunks = chunk;
        } else {
            free_chunk(job, chunk);
        }
    }
}

void arena_absorb(Arena *arena, Arena *other) {
    for (Chunk *chunk = other->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        adopt(arena, chunk);
    }
    other->chunks = NULL;
    arena_close(other);
}

void arena_close_all(Job *job, Arena *kept) {
    for (Arena *arena = job->arenas, *next; arena; arena = next) {
        next = arena->next;
        if (arena != kept) arena_close(arena);
    }
    while (job->spare_chunks) free_chunk(job, standard_chunk(job));
}

void *arena_alloc_slow(Arena *arena, size_t size) {
    if (size > ARENA_LARGE) return adopt(arena, resize_chunk(arena->job, NULL, with_header(size)));
    job_stop_if_cancelled(arena->job);
    Chunk *chunk = standard_chunk(arena->job);
    char *memory = adopt(arena, chunk);
    arena->cursor = memory + round_up(size, 8);
    arena->end = (char *)chunk + CHUNK_SIZE;
    return memory;
}

void arena_reserve(Arena *arena, size_t size) {
    if (!ARENA_LARGE || size <= CHUNK_SIZE) return;
    arena->cursor = arena_alloc_slow(arena, size);
    arena->end = arena->cursor + size / 8 * 8;
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size) {
    if (old_size <= ARENA_LARGE) {
        void *grown = arena_alloc(arena, new_size);
        return old_size ? memcpy(grown, memory, old_size) : grown;
    }
    Chunk *chunk = resize_chunk(arena->job, (Chunk *)memory - 1, with_header(new_size));
    *(chunk->previous ? &chunk->previous->next : &arena->chunks) = chunk;
    if (chunk->next) chunk->next->previous = chunk;
    return chunk + 1;
}

void *arena_copy(Arena *arena, const void *memory, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, memory, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    if (length) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}
