/* Options for Metal output, and a check of whether a module can be Metal. The conventions are smelt.h's;
 * the structs that come in arrays never grow. docs/metal-options.md is a guide to the options, and
 * docs/metal-host.md says how to load and bind the output. */
#ifndef SMELT_MSL_H
#define SMELT_MSL_H

#include "smelt.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SMELT_MSL_VERSION(major, minor) ((major) * 100 + (minor))

typedef enum smelt_msl_platform { SMELT_MSL_MACOS = 0, SMELT_MSL_IOS = 1 } smelt_msl_platform;

/* ---- Slots ---- */

/* What a smelt_msl_binding places. */
typedef enum smelt_msl_binding_kind {
    SMELT_MSL_BIND_RESOURCE = 0, /* set.binding, in each table in which it needs a slot */
    SMELT_MSL_BIND_BUFFER = 1,   /* set.binding, in that table alone */
    SMELT_MSL_BIND_TEXTURE = 2,
    SMELT_MSL_BIND_SAMPLER = 3,
    SMELT_MSL_BIND_ARGUMENT_BUFFER = 4, /* the argument buffer of `set` */
    SMELT_MSL_BIND_IMMEDIATE_BLOCK = 5,
    SMELT_MSL_BIND_BUFFER_SIZES = 6 /* takes the sizes out of the immediate block, into a buffer of their own */
} smelt_msl_binding_kind;

/* An array takes consecutive slots from `index`. Within an argument buffer, `index` is the [[id]]. */
typedef struct smelt_msl_binding {
    uint32_t kind; /* smelt_msl_binding_kind */
    uint32_t set, binding;
    uint32_t index;
} smelt_msl_binding;

typedef enum smelt_msl_preset {
    SMELT_MSL_PRESET_NONE = 0, /* each table counts from 0, in (set, binding) order */
    SMELT_MSL_PRESET_SDL3 = 1, /* the order that SDL_CreateGPUShader asks for */
    SMELT_MSL_PRESET_SOKOL = 2 /* the binding number is the index */
} smelt_msl_preset;

/* The counts that the application gives to SDL3, so that a resource which the module lacks shifts nothing. */
typedef struct smelt_msl_sdl3_counts {
    uint32_t samplers, read_only_storage_textures, read_only_storage_buffers, uniform_buffers;
    uint32_t read_write_storage_textures;
} smelt_msl_sdl3_counts;

/* ---- The immediate block: push constants, followed by what Smelt needs from the host ---- */

typedef enum smelt_msl_immediate {
    SMELT_MSL_IMMEDIATE_BUFFER_SIZES = 0,  /* uint[], in bytes; see smelt_msl_resource.size_index */
    SMELT_MSL_IMMEDIATE_MIN_DEPTH = 1,     /* float */
    SMELT_MSL_IMMEDIATE_MAX_DEPTH = 2,     /* float */
    SMELT_MSL_IMMEDIATE_FIRST_VIEW = 3,    /* uint */
    SMELT_MSL_IMMEDIATE_VIEW_COUNT = 4,    /* uint */
    SMELT_MSL_IMMEDIATE_DRAW_INDEX = 5,    /* uint: the DrawIndex built-in, which Metal lacks */
    SMELT_MSL_IMMEDIATE_GLOBAL_OFFSET = 6, /* ulong[3]: a kernel's, under SMELT_MSL_GLOBAL_OFFSET */
    SMELT_MSL_IMMEDIATE_WORK_DIM = 7       /* uint: what a kernel's get_work_dim() gives */
} smelt_msl_immediate;

typedef struct smelt_msl_placement {
    uint32_t item;   /* smelt_msl_immediate */
    uint32_t offset; /* a multiple of 4, past the push constants; for the sizes, of 16, and at most 4096 */
} smelt_msl_placement;

/* ---- Vertex pulling: the vertex function reads its inputs from buffers, with no vertex descriptor ---- */

/* clang-format off */
typedef enum smelt_vertex_format {
    SMELT_VERTEX_UINT8 = 0, SMELT_VERTEX_UINT8X2, SMELT_VERTEX_UINT8X4,
    SMELT_VERTEX_SINT8,     SMELT_VERTEX_SINT8X2, SMELT_VERTEX_SINT8X4,
    SMELT_VERTEX_UNORM8,    SMELT_VERTEX_UNORM8X2, SMELT_VERTEX_UNORM8X4,
    SMELT_VERTEX_SNORM8,    SMELT_VERTEX_SNORM8X2, SMELT_VERTEX_SNORM8X4,
    SMELT_VERTEX_UINT16,    SMELT_VERTEX_UINT16X2, SMELT_VERTEX_UINT16X4,
    SMELT_VERTEX_SINT16,    SMELT_VERTEX_SINT16X2, SMELT_VERTEX_SINT16X4,
    SMELT_VERTEX_UNORM16,   SMELT_VERTEX_UNORM16X2, SMELT_VERTEX_UNORM16X4,
    SMELT_VERTEX_SNORM16,   SMELT_VERTEX_SNORM16X2, SMELT_VERTEX_SNORM16X4,
    SMELT_VERTEX_FLOAT16,   SMELT_VERTEX_FLOAT16X2, SMELT_VERTEX_FLOAT16X4,
    SMELT_VERTEX_FLOAT32,   SMELT_VERTEX_FLOAT32X2, SMELT_VERTEX_FLOAT32X3, SMELT_VERTEX_FLOAT32X4,
    SMELT_VERTEX_UINT32,    SMELT_VERTEX_UINT32X2, SMELT_VERTEX_UINT32X3, SMELT_VERTEX_UINT32X4,
    SMELT_VERTEX_SINT32,    SMELT_VERTEX_SINT32X2, SMELT_VERTEX_SINT32X3, SMELT_VERTEX_SINT32X4,
    SMELT_VERTEX_UNORM10_10_10_2, SMELT_VERTEX_SNORM10_10_10_2, SMELT_VERTEX_UNORM8X4_BGRA
} smelt_vertex_format;
/* clang-format on */

typedef enum smelt_vertex_step { SMELT_STEP_PER_VERTEX = 0, SMELT_STEP_PER_INSTANCE = 1 } smelt_vertex_step;

typedef struct smelt_vertex_buffer {
    uint32_t index;  /* its buffer slot; the SDL3 preset adds 14 */
    uint32_t stride; /* a multiple of 4 */
    uint32_t step;   /* smelt_vertex_step */
} smelt_vertex_buffer;

typedef struct smelt_vertex_attribute {
    uint32_t location;
    uint32_t buffer; /* a place in `vertex_buffers` */
    uint32_t offset;
    uint32_t format; /* smelt_vertex_format */
} smelt_vertex_attribute;

/* ---- Options ---- */

typedef struct smelt_msl_rename {
    const char *entry_point, *metal_name;
} smelt_msl_rename;

enum {
    SMELT_MSL_ARGUMENT_BUFFERS = 1 << 0,      /* one argument buffer for each descriptor set */
    SMELT_MSL_FRAMEBUFFER_FETCH = 1 << 1,     /* input attachments are [[color]] inputs, not textures */
    SMELT_MSL_NO_FUNCTION_CONSTANTS = 1 << 2, /* fix every specialization constant at its default */
    SMELT_MSL_STRIP_NAMES = 1 << 3,           /* keep no name of the source but the entry points' */
    SMELT_MSL_EMIT_POINT_SIZE = 1 << 4,       /* output a point size of 1 if the shader writes none */
    SMELT_MSL_DROP_POINT_SIZE = 1 << 5,       /* output none, as pipelines for lines and triangles may need */
    SMELT_MSL_FIXED_SAMPLE_MASK = 1 << 6,     /* AND `sample_mask` into the fragment's coverage */
    SMELT_MSL_CLAMP_DEPTH = 1 << 7,           /* clamp the depth output to the range in the immediate block */
    SMELT_MSL_FLIP_Y = 1 << 8,                /* negate the position's y */
    SMELT_MSL_FIX_CLIP_SPACE = 1 << 9,        /* map the position's z from OpenGL's [-w, w] to [0, w] */
    SMELT_MSL_MULTIVIEW = 1 << 10,            /* draw each instance once for each view, into that view's layer */

    /* For shaders that are not trusted. */
    SMELT_MSL_CHECK_BOUNDS = 1 << 11,
    SMELT_MSL_DEFINE_ARITHMETIC = 1 << 12, /* integer division, shifts, and conversion from float to integer */
    SMELT_MSL_ZERO_WORKGROUP_MEMORY = 1 << 13,
    SMELT_MSL_GUARD_LOOPS = 1 << 14,
    SMELT_MSL_ROBUST =
        SMELT_MSL_CHECK_BOUNDS | SMELT_MSL_DEFINE_ARITHMETIC | SMELT_MSL_ZERO_WORKGROUP_MEMORY | SMELT_MSL_GUARD_LOOPS,

    /* For OpenCL kernels. */
    SMELT_MSL_GLOBAL_OFFSET = 1 << 15, /* read the global offset from the immediate block; else it is zero */
    SMELT_MSL_DEMOTE_DOUBLE = 1 << 16  /* compute doubles as floats; in memory they stay doubles */
};

/* The size of the buffer of zeros that a kernel with 64-bit atomics takes. */
enum { SMELT_MSL_LOCK_BYTES = 1024 };

struct smelt_msl_options {
    uint32_t struct_size;
    uint32_t flags;    /* SMELT_MSL_* */
    uint32_t version;  /* SMELT_MSL_VERSION(2, 0) to (3, 2); default 3.0 */
    uint32_t platform; /* smelt_msl_platform */
    uint32_t sample_mask;
    uint32_t preset; /* smelt_msl_preset */
    const smelt_msl_sdl3_counts *sdl3_counts;

    /* With no preset, a map that places any resource must place all that the shader uses. */
    const smelt_msl_binding *bindings;
    size_t binding_count;

    /* What is not placed follows the push constants and all that is placed. */
    const smelt_msl_placement *placements;
    size_t placement_count;

    /* Any buffer turns vertex pulling on. */
    const smelt_vertex_buffer *vertex_buffers;
    size_t vertex_buffer_count;
    const smelt_vertex_attribute *vertex_attributes;
    size_t vertex_attribute_count;

    const smelt_msl_rename *renames;
    size_t rename_count;
};

/* Gives the status and the diagnostics that smelt_compile would give for Metal output, whatever
 * `options->emit` is, and no output. */
SMELT_API smelt_result *smelt_msl_check(const smelt_context *context, const smelt_input *inputs, size_t input_count,
                                        const smelt_compile_options *options);

/* Gives, as the result's output, the text that a kernel's printf left in its buffer. Before the dispatch, the buffer's
 * first uint32_t must hold its size in bytes and its second 0. `formats` are the reflection's printf_formats. Floats
 * are written as the C library does in the current locale. */
SMELT_API smelt_result *smelt_msl_decode_printf(const smelt_context *context, const char *const *formats,
                                                size_t format_count, const void *buffer, size_t size);

#ifdef __cplusplus
}
#endif

#endif
