// An entry's file is a checksum, of its key and its content, and then the content.
#include "link/cache.h"

#include <inttypes.h>

#include "base/text.h"
#include "link/embedded.h"

#ifdef SMELT_HAS_XXHASH
#define XXH_INLINE_ALL
#include <xxhash.h>

bool cache_is_supported(void) { return true; }

static CacheKey hash(Bytes bytes) {
    XXH128_hash_t value = XXH3_128bits(bytes.data, bytes.size);
    return (CacheKey){value.low64, value.high64};
}
#else
bool cache_is_supported(void) { return false; }

static CacheKey hash(Bytes bytes) { return (CacheKey){bytes.size, 0}; } // never reaches a file
#endif

enum { DEFAULT_LIMIT = 16 << 20, DEFAULT_RESULT_LIMIT = 256 << 20, MOST_ENTRY_BYTES = 16 << 20, KEY_DIGITS = 32 };
static const char suffix[] = ".smelt";

CacheKey cache_key_with(CacheKey key, Bytes more) {
    CacheKey both[2] = {key, hash(more)};
    return hash((Bytes){both, sizeof both});
}

CacheKey cache_key_with_string(CacheKey key, const char *string) {
    return cache_key_with(key, string ? (Bytes){string, strlen(string) + 1} : (Bytes){"", 0});
}

CacheKey cache_key(Bytes content) {
    return cache_key_with(hash((Bytes){build_identity, strlen(build_identity)}), content);
}

static bool is_in_use(const Cache *cache) { return cache->folder && *cache->folder && cache_is_supported(); }

static const char *path_of(const Cache *cache, Arena *arena, CacheKey key) {
    return arena_format(arena, "%s/%016" PRIx64 "%016" PRIx64 "%s", cache->folder, key.high, key.low, suffix);
}

bool cache_find(const Cache *cache, Arena *arena, CacheKey key, Bytes *entry) {
    Bytes file;
    if (!is_in_use(cache) || !file_read_and_touch(arena, path_of(cache, arena, key), MOST_ENTRY_BYTES, &file) ||
        file.size < sizeof(CacheKey)) {
        return false;
    }
    *entry = (Bytes){(const char *)file.data + sizeof(CacheKey), file.size - sizeof(CacheKey)};
    CacheKey checksum = cache_key_with(key, *entry);
    return memcmp(file.data, &checksum, sizeof checksum) == 0;
}

void cache_store(Cache *cache, Arena *arena, CacheKey key, Bytes entry) {
    size_t size = sizeof(CacheKey) + entry.size;
    if (!is_in_use(cache) || size > MOST_ENTRY_BYTES) return;
    CacheKey *file = arena_alloc(arena, size);
    file[0] = cache_key_with(key, entry);
    memcpy(&file[1], entry.data, entry.size);
    cache->has_grown |= file_write_whole(arena, path_of(cache, arena, key), (Bytes){file, size});
}

// Also a draft that a killed process left.
static bool is_entry(const char *name) {
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && begins_with(name + KEY_DIGITS, suffix);
}

void cache_close(Cache *cache, Arena *arena) {
    if (cache->has_grown) folder_trim(arena, cache->folder, is_entry, cache->limit ? cache->limit : DEFAULT_LIMIT);
    cache->has_grown = false;
}

static Cache result_cache(const Job *job) {
    uint64_t limit = job->settings.result_cache_limit;
    return (Cache){.folder = job->settings.result_cache, .limit = limit ? limit : DEFAULT_RESULT_LIMIT};
}

bool has_result_cache(const Job *job) {
    Cache cache = result_cache(job);
    return is_in_use(&cache);
}

bool result_cache_find(Arena *arena, CacheKey key, Bytes *entry) {
    Cache cache = result_cache(arena->job);
    return cache_find(&cache, arena, key, entry);
}

// To list the folder at each store would make a batch quadratic. So the key draws lots, such that it is trimmed about
// once for each sixteenth of its limit that is written.
void result_cache_store(Arena *arena, CacheKey key, Bytes entry) {
    Cache cache = result_cache(arena->job);
    cache_store(&cache, arena, key, entry);
    if (key.low % (cache.limit / 16 + 1) <= sizeof key + entry.size) cache_close(&cache, arena);
}
