// Bytes and strings that are only looked at.
#pragma once

#include <string.h>

#include "base/common.h"

typedef struct Bytes {
    const void *data;
    size_t size;
} Bytes;

static inline bool begins_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static inline bool bytes_begin_with(Bytes bytes, const char *prefix) {
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static inline Bytes bytes_between(const char *start, const char *end) { return (Bytes){start, (size_t)(end - start)}; }

static inline Bytes without_byte_order_mark(Bytes text) {
    static const char mark[] = "\xef\xbb\xbf";
    if (!bytes_begin_with(text, mark)) return text;
    return (Bytes){(const char *)text.data + strlen(mark), text.size - strlen(mark)};
}
