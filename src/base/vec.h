// Growable arrays in an arena. A zeroed one is empty; it must always grow in the same arena.
#pragma once

#include "base/arena.h"

#define VEC(Type) \
    struct { \
        Type *data; \
        uint32_t count, capacity; \
    }

typedef VEC(uint32_t) Words;

void *vec_grow(Arena *arena, void *data, uint32_t *capacity, uint64_t needed, size_t item_size);

// Makes room for `extra` more items.
#define VEC_RESERVE(arena, vec, extra) \
    ((uint64_t)(vec)->count + (extra) > (vec)->capacity \
         ? (void)((vec)->data = vec_grow(arena, (void *)(vec)->data, &(vec)->capacity, \
                                         (uint64_t)(vec)->count + (extra), sizeof *(vec)->data)) \
         : (void)0)

// The item must not itself push to this vector.
#define VEC_PUSH(arena, vec, ...) \
    (VEC_RESERVE(arena, vec, 1), (vec)->data[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)
#define VEC_POP(vec) ((vec)->data[--(vec)->count])
#define VEC_LAST(vec) ((vec)->data[(vec)->count - 1])

void append_words(Arena *arena, Words *to, const uint32_t *words, size_t count);

// Into rising order.
void sort_words(Words words);
