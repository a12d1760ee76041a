#include "base/vec.h"

#include <stdlib.h>

#include "base/job.h"

void *vec_grow(Arena *arena, void *data, uint32_t *capacity, uint64_t needed, size_t item_size) {
    uint64_t grown = MIN(MAX(MAX(needed, 16), (uint64_t)*capacity * 2), UINT32_MAX);
    if (grown < needed || grown > SIZE_MAX / item_size) {
        job_unwind(arena->job, SMELT_LIMIT_EXCEEDED, "a list has grown past four billion items");
    }
    data = arena_grow(arena, data, *capacity * item_size, (size_t)grown * item_size);
    *capacity = (uint32_t)grown;
    return data;
}

void append_words(Arena *arena, Words *to, const uint32_t *words, size_t count) {
    if (!count) return;
    VEC_RESERVE(arena, to, count);
    memcpy(to->data + to->count, words, count * sizeof *words);
    to->count += (uint32_t)count;
}

static int compare_words(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

void sort_words(Words words) {
    enum { FEW = 32 };
    if (words.count > FEW) {
        qsort(words.data, words.count, sizeof *words.data, compare_words);
        return;
    }
    for (uint32_t i = 1; i < words.count; i++) {
        uint32_t word = words.data[i], place = i;
        for (; place && words.data[place - 1] > word; place--) words.data[place] = words.data[place - 1];
        words.data[place] = word;
    }
}
