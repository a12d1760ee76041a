#include "kernel/libclc_source.h"

#include <errno.h>

#include "base/text.h"
#include "ir/load.h"
#include "ir/operands.h"
#include "ir/store.h"
#include "link/embedded.h"
#include "text/assemble.h"
#include "validate/validate.h"

#ifdef SMELT_HAS_ZSTD
#define ZSTD_STATIC_LINKING_ONLY // for a context in the caller's memory
#include <zstd.h>
#endif

enum { MOST_UNPACKED_BYTES = 256 << 20 };

static Bytes embedded(uint32_t pointer_bits) { return pointer_bits == 32 ? embedded_libclc32 : embedded_libclc64; }

bool libclc_is_at_hand(const LibclcSource *source) {
    return source->options.path || embedded(source->pointer_bits).size;
}

static void open_source(LibclcSource *source) {
    Job *job = source->arena->job;
    const char *path = source->options.path;
    if (!libclc_is_at_hand(source)) {
        job_report(job, SMELT_UNSUPPORTED, (smelt_diagnostic){.flag = "--libclc PATH"},
                   "this build of Smelt has no libclc for %u-bit pointers; Debian's libclc-15 has one in /usr/lib/clc",
                   source->pointer_bits);
        job_stop_on_error(job);
    }
    if (path && is_folder(path)) {
        path = arena_format(source->arena, "%s/spirv%s-mesa3d-.spv", path, source->pointer_bits == 32 ? "" : "64");
    }
    source->name = path ? path : "the embedded libclc";
    source->stored = embedded(source->pointer_bits);
    if (path && !file_map(job, path, &source->stored)) {
        job_fail(job, SMELT_SYSTEM_ERROR, "cannot read libclc from '%s': %s", path, strerror(errno));
    }
    const uint32_t settings[] = {!path, source->pointer_bits, source->options.for_size, job->settings.max_growth};
    // Every key has the build's identity in it, and that covers the embedded library.
    CacheKey content = cache_key(path ? source->stored : (Bytes){"", 0});
    source->key = cache_key_with(content, (Bytes){settings, sizeof settings});
}

static Bytes unpack(Arena *arena, Bytes stored) {
    static const uint8_t zstd_magic[] = {0x28, 0xb5, 0x2f, 0xfd};
    if (stored.size < sizeof zstd_magic || memcmp(stored.data, zstd_magic, sizeof zstd_magic) != 0) return stored;
#ifdef SMELT_HAS_ZSTD
    unsigned long long size = ZSTD_decompressBound(stored.data, stored.size);
    if (size > MOST_UNPACKED_BYTES) {
        job_fail(arena->job, SMELT_INVALID_INPUT, "the zstd data is damaged, or holds more than %d MiB",
                 MOST_UNPACKED_BYTES >> 20);
    }
    void *data = arena_alloc(arena, (size_t)size);
    ZSTD_DCtx *context = ZSTD_initStaticDCtx(arena_alloc(arena, ZSTD_estimateDCtxSize()), ZSTD_estimateDCtxSize());
    size_t length = ZSTD_decompressDCtx(context, data, (size_t)size, stored.data, stored.size);
    if (ZSTD_isError(length)) {
        job_fail(arena->job, SMELT_INVALID_INPUT, "the zstd data is damaged: %s", ZSTD_getErrorName(length));
    }
    return (Bytes){data, length};
#else
    job_fail(arena->job, SMELT_UNSUPPORTED, "this build of Smelt has no zstd: unpack the library first");
#endif
}

static Bytes bytes_of(Words words) { return (Bytes){words.count ? (void *)words.data : "", words.count * sizeof(Id)}; }

static Stream open_stream(LibclcSource *source) {
    Bytes bytes = unpack(source->arena, source->stored);
    if (!stream_has_magic(bytes.data, bytes.size)) {
        bytes = bytes_of(
            assemble(source->arena, source_open(source->arena->job, bytes.data, bytes.size), (AssembleOptions){0}));
    }
    return stream_open(source->arena, bytes.data, bytes.size);
}

static Module *load_bytes(Arena *arena, Bytes bytes) {
    Stream stream = stream_open(arena, bytes.data, bytes.size);
    return ir_load(arena->job, &stream, 0);
}

// Empty if there is no such function.
static Bytes make_entry(LibclcSource *source, Arena *arena, const char *name) {
    if (!source->library) source->library = library_index(source->arena, open_stream(source));
    Bytes extract = bytes_of(library_extract(source->library, arena, name));
    if (!extract.size) return extract;
    Module *module = load_bytes(arena, extract);
    validate_module(module, &(smelt_validate_options){0}, ValidateAll);
    libclc_prepare(module, name, source->options.for_size);
    Words words = ir_store(module, arena);
    ir_destroy(module);
    return bytes_of(words);
}

// What was just made is loaded from its words too, so that the cache cannot change the output.
Module *libclc_load(LibclcSource *source, const char *name) {
    Job *job = source->arena->job;
    if (!source->name) open_source(source);
    const char *input_name = job->input_name;
    job->input_name = source->name;
    Arena *arena = arena_open(job);
    CacheKey key = cache_key_with(source->key, (Bytes){name, strlen(name)});
    Bytes entry;
    if (!cache_find(&source->options.cache, arena, key, &entry)) {
        entry = make_entry(source, arena, name);
        cache_store(&source->options.cache, arena, key, entry);
    }
    Module *module = entry.size ? load_bytes(arena, entry) : NULL;
    arena_close(arena);
    job->input_name = input_name;
    return module;
}

const char *find_libclc(Job *job, const char *path, uint32_t pointer_bits) {
    LibclcSource source = {.arena = arena_open(job), .options.path = path, .pointer_bits = pointer_bits};
    open_source(&source);
    job->input_name = source.name;
    Library *library = library_index(source.arena, open_stream(&source));
    Bytes sine = bytes_of(library_extract(library, source.arena, "_Z3sinf"));
    if (!sine.size) job_fail(job, SMELT_INVALID_INPUT, "this is not libclc: it exports no sin(float)");
    const Module *module = load_bytes(source.arena, sine);
    if (module_pointer_bits(module) != pointer_bits) {
        job_fail(job, SMELT_INVALID_INPUT, "this libclc is not for %u-bit pointers", pointer_bits);
    }
    return source.name;
}

uint32_t module_pointer_bits(const Module *module) {
    const Inst *model = ir_get(module, module->sections[SectionMemoryModel].first);
    AddressingModel addressing = model->id ? model->operands[MODEL_ADDRESSING] : AddressingModelLogical;
    return addressing == AddressingModelPhysical32 ? 32 : addressing == AddressingModelPhysical64 ? 64 : 0;
}
