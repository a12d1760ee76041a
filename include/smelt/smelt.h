/* Smelt: assemble, disassemble, validate, link and optimize SPIR-V, and translate it to Metal.
 *
 *     smelt_input input = {sizeof input, bytes, byte_count, "blur.spv"};
 *     smelt_compile_options options = {.struct_size = sizeof options, .emit = SMELT_EMIT_MSL};
 *     smelt_result *result = smelt_compile(NULL, &input, 1, &options);
 *     if (smelt_result_status(result) == SMELT_OK) puts(smelt_result_text(result));
 *     else fputs(smelt_result_messages(result), stderr);
 *     smelt_result_destroy(result);
 *
 * Conventions:
 *  - A struct that the caller fills begins with `struct_size`: set it to the struct's sizeof. Zero is
 *    every field's default, and NULL stands for all defaults. Later versions only add fields at the end.
 *    The few that have no `struct_size`, such as smelt_specialization, will never grow.
 *  - A struct that Smelt fills is reached by pointer, one at a time, and may grow in the same way.
 *  - Enumerations travel as uint32_t, and booleans as flags, so that any FFI can lay the structs out.
 *  - Smelt keeps no pointer that it is given past the call, except a context's two callbacks and their `user`.
 *  - Every function may be called from many threads at once, also on one context, module or result,
 *    provided that none is destroying it. The library never prints, exits or reads the environment.
 *  - A thread stack of 256 KB is enough for any input.
 */
#ifndef SMELT_SMELT_H
#define SMELT_SMELT_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define SMELT_API __attribute__((visibility("default")))
#else
#define SMELT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define SMELT_VERSION "0.1.0"

/* The version of the library that is running, in the form of SMELT_VERSION. */
SMELT_API const char *smelt_version(void);

/* ---- Contexts ---- */

/* `reallocate` behaves as realloc when `new_size` is not 0, and frees `memory` when it is. Memory must be
 * aligned to 8 bytes. It is called on the threads that call Smelt. */
typedef struct smelt_allocator {
    void *(*reallocate)(void *user, void *memory, size_t old_size, size_t new_size);
    void *user;
} smelt_allocator;

/* Declared in smelt/tools.h. */
typedef struct smelt_tools smelt_tools;

typedef struct smelt_context_options {
    uint32_t struct_size;
    uint32_t max_diagnostics;  /* a call stops after this many errors; default 50 */
    smelt_allocator allocator; /* default: realloc and free */
    uint64_t max_memory;       /* bytes that one call may hold; default 8 GiB */

    /* Asked often during a call, on the caller's thread. Once it gives nonzero, the call ends with SMELT_CANCELLED. */
    uint32_t (*is_cancelled)(void *user);
    void *cancel_user;

    /* The other programs that calls may start. Default: none. */
    const smelt_tools *tools;

    /* A folder, made if need be, in which to keep results by their content. Default: none is kept. The cache changes
     * only the time that a call takes. */
    const char *result_cache;
    uint64_t result_cache_limit; /* in bytes; default 256 MiB */

    /* docs/limits.md has these with all the other limits. */
    uint64_t max_input_size; /* bytes of one module or its assembly; default, and at most, 2 GiB */
    uint32_t max_type_depth; /* of arrays, structs and pointers together; default 65,535 */
    uint32_t max_growth;     /* instructions that inlining and unrolling may add; default: by the module's size */
} smelt_context_options;

/* The settings that calls share. Wherever a context is asked for, NULL means the defaults. */
typedef struct smelt_context smelt_context;

/* Returns NULL if memory runs out. Results and modules may outlive their context. */
SMELT_API smelt_context *smelt_context_create(const smelt_context_options *options);
SMELT_API void smelt_context_destroy(smelt_context *context);

/* ---- Results ---- */

typedef enum smelt_status {
    SMELT_OK = 0,
    SMELT_INVALID_INPUT = 1,    /* the input is not valid SPIR-V or assembly */
    SMELT_UNSUPPORTED = 2,      /* the input is valid, but Smelt or the target cannot do what it asks */
    SMELT_LIMIT_EXCEEDED = 3,   /* a stated limit was passed */
    SMELT_INVALID_ARGUMENT = 4, /* the options make no sense */
    SMELT_OUT_OF_MEMORY = 5,
    SMELT_SYSTEM_ERROR = 6,   /* a file or another program failed */
    SMELT_INTERNAL_ERROR = 7, /* a fault in Smelt */
    SMELT_CANCELLED = 8
} smelt_status;

typedef enum smelt_severity { SMELT_ERROR = 0, SMELT_WARNING = 1, SMELT_NOTE = 2 } smelt_severity;

/* Strings are NULL, and numbers 0, where they do not apply. Each string has been through smelt_printable. */
typedef struct smelt_diagnostic {
    uint32_t severity;          /* smelt_severity */
    uint32_t line, column;      /* in `file`, from 1 */
    uint32_t instruction_index; /* the place of the instruction in the input, from 1 */
    const char *message;
    const char *input;       /* the name of the input */
    const char *file;        /* the source file; NULL if `line` counts in the input itself */
    const char *instruction; /* disassembled, with the module's names */
    const char *rule;        /* the Vulkan VUID */
    const char *flag;        /* the command-line flag that would allow it */
} smelt_diagnostic;

/* What a call made, and what it had to say. The result owns every pointer that it gives out. A call
 * returns NULL when it cannot even allocate that; these functions read NULL as SMELT_OUT_OF_MEMORY. */
typedef struct smelt_result smelt_result;

SMELT_API smelt_status smelt_result_status(const smelt_result *result);

/* The output, aligned for uint32_t; SPIR-V is in the host's byte order. A failed call has none, except
 * that smelt_disassemble gives the text up to the fault. */
SMELT_API const void *smelt_result_data(const smelt_result *result);
SMELT_API size_t smelt_result_size(const smelt_result *result);

/* Text output as a terminated string; "" if there is none. */
SMELT_API const char *smelt_result_text(const smelt_result *result);

SMELT_API size_t smelt_result_diagnostic_count(const smelt_result *result);
SMELT_API const smelt_diagnostic *smelt_result_diagnostic(const smelt_result *result, size_t index);

/* All the diagnostics, ready to print; "" if there are none. */
SMELT_API const char *smelt_result_messages(const smelt_result *result);

SMELT_API void smelt_result_destroy(smelt_result *result);

/* Copies `string` as one line of valid UTF-8, with \xNN for each byte of a control character or of no character.
 * Like snprintf, it writes at most `capacity` bytes, terminator included, and returns the length of the whole. */
SMELT_API size_t smelt_printable(char *buffer, size_t capacity, const char *string);

/* ---- Input ---- */

/* SPIR-V in either byte order, its assembly, or a dump of it in hexadecimal; how it begins tells which. */
typedef struct smelt_input {
    uint32_t struct_size;
    const void *data; /* needs no alignment */
    size_t size;      /* in bytes */
    const char *name; /* for diagnostics; may be NULL */
} smelt_input;

typedef enum smelt_format {
    SMELT_FORMAT_UNKNOWN = 0,
    SMELT_FORMAT_SPIRV = 1, /* in either byte order */
    SMELT_FORMAT_METALLIB = 2,
    SMELT_FORMAT_TEXT = 3,      /* source, such as Metal's */
    SMELT_FORMAT_SPIRV_TEXT = 4 /* assembly, or a dump in hexadecimal */
} smelt_format;

/* What the bytes are, going by how they begin. It validates nothing. */
SMELT_API smelt_format smelt_identify(const void *data, size_t size);

/* ---- Assembling and disassembling ---- */

enum { SMELT_ASSEMBLE_PRESERVE_NUMERIC_IDS = 1 << 0 };

typedef struct smelt_assemble_options {
    uint32_t struct_size;
    uint32_t flags;         /* SMELT_ASSEMBLE_* */
    const char *target_env; /* sets the module's version; see smelt_validate_options */
} smelt_assemble_options;

SMELT_API smelt_result *smelt_assemble(const smelt_context *context, const smelt_input *input,
                                       const smelt_assemble_options *options);

enum {
    SMELT_DISASSEMBLE_RAW_IDS = 1 << 0,
    SMELT_DISASSEMBLE_NO_HEADER = 1 << 1,
    SMELT_DISASSEMBLE_NO_INDENT = 1 << 2,
    SMELT_DISASSEMBLE_NESTED_INDENT = 1 << 3,
    SMELT_DISASSEMBLE_REORDER_BLOCKS = 1 << 4,
    SMELT_DISASSEMBLE_OFFSETS = 1 << 5,
    SMELT_DISASSEMBLE_COMMENTS = 1 << 6,
    SMELT_DISASSEMBLE_COLOR = 1 << 7,
    SMELT_DISASSEMBLE_UNKNOWN_OPCODES = 1 << 8
};

typedef struct smelt_disassemble_options {
    uint32_t struct_size;
    uint32_t flags; /* SMELT_DISASSEMBLE_* */
} smelt_disassemble_options;

SMELT_API smelt_result *smelt_disassemble(const smelt_context *context, const smelt_input *input,
                                          const smelt_disassemble_options *options);

/* ---- Validating ---- */

/* Each is the `smelt val` flag of the same name. */
enum {
    SMELT_VALIDATE_RELAX_LOGICAL_POINTER = 1 << 0,
    SMELT_VALIDATE_RELAX_BLOCK_LAYOUT = 1 << 1,
    SMELT_VALIDATE_UNIFORM_BUFFER_STANDARD_LAYOUT = 1 << 2,
    SMELT_VALIDATE_SCALAR_BLOCK_LAYOUT = 1 << 3,
    SMELT_VALIDATE_WORKGROUP_SCALAR_BLOCK_LAYOUT = 1 << 4,
    SMELT_VALIDATE_SKIP_BLOCK_LAYOUT = 1 << 5,
    SMELT_VALIDATE_RELAX_STRUCT_STORE = 1 << 6,
    SMELT_VALIDATE_ALLOW_LOCALSIZEID = 1 << 7,
    SMELT_VALIDATE_ALLOW_OFFSET_TEXTURE_OPERAND = 1 << 8,
    SMELT_VALIDATE_ALLOW_VULKAN_32_BIT_BITWISE = 1 << 9,
    SMELT_VALIDATE_BEFORE_HLSL_LEGALIZATION = 1 << 10
};

/* How a device lays out one kind of descriptor in a descriptor heap, in bytes. All zero: not known. */
typedef struct smelt_descriptor_layout {
    uint32_t size;
    uint32_t alignment; /* a power of two */
} smelt_descriptor_layout;

typedef struct smelt_validate_options {
    uint32_t struct_size;
    uint32_t flags;         /* SMELT_VALIDATE_* */
    const char *target_env; /* "vulkan1.2", "spv1.5", "opencl2.0"...; default: the universal rules */

    /* The universal limits. 0 is the specification's value. */
    uint32_t max_id_bound;
    uint32_t max_struct_members;
    uint32_t max_struct_depth;
    uint32_t max_local_variables;
    uint32_t max_global_variables;
    uint32_t max_switch_branches;
    uint32_t max_function_args;
    uint32_t max_control_flow_nesting_depth;
    uint32_t max_access_chain_indexes;
    uint32_t reserved; /* must be 0 */

    smelt_descriptor_layout buffer_descriptor; /* and acceleration structures */
    smelt_descriptor_layout image_descriptor;
    smelt_descriptor_layout sampler_descriptor;
    smelt_descriptor_layout tensor_descriptor;
} smelt_validate_options;

SMELT_API smelt_result *smelt_validate(const smelt_context *context, const smelt_input *input,
                                       const smelt_validate_options *options);

/* ---- Compiling ---- */

typedef enum smelt_emit {
    SMELT_EMIT_SPIRV = 0,
    SMELT_EMIT_ASSEMBLY = 1,
    SMELT_EMIT_MSL = 2,
    SMELT_EMIT_DOT = 3,     /* the control flow, for Graphviz */
    SMELT_EMIT_METALLIB = 4 /* through Apple's tools, which the context must name: see smelt/tools.h */
} smelt_emit;

typedef enum smelt_optimization {
    SMELT_OPTIMIZE_SPEED = 0,
    SMELT_OPTIMIZE_NONE = 1,
    SMELT_OPTIMIZE_SIZE = 2
} smelt_optimization;

/* The value of the specialization constant with this SpecId, as text: "true", "-3", "0x10", "1.5". */
typedef struct smelt_specialization {
    uint32_t id;
    const char *value;
} smelt_specialization;

/* Declared in smelt/optimize.h, smelt/msl.h and smelt/link.h. */
typedef struct smelt_optimize_options smelt_optimize_options;
typedef struct smelt_msl_options smelt_msl_options;
typedef struct smelt_link_options smelt_link_options;

typedef struct smelt_compile_options {
    uint32_t struct_size;
    uint32_t emit;           /* smelt_emit */
    uint32_t optimization;   /* smelt_optimization */
    uint32_t flags;          /* SMELT_COMPILE_* */
    const char *entry_point; /* keep only this one; default: all */
    const smelt_specialization *specializations;
    size_t specialization_count;
    const smelt_validate_options *validate;
    const smelt_optimize_options *optimize;
    const smelt_msl_options *msl;
    const smelt_link_options *link;
} smelt_compile_options;

enum {
    SMELT_COMPILE_FAST_MATH = 1 << 0, /* allow rewrites that change floating-point results */
    SMELT_COMPILE_REFLECT = 1 << 1    /* give the result the reflection of its output: see smelt/reflect.h */
};

/* Loads an array of inputs, validates, links and optimizes them, and writes one output. For GLSL or OpenCL C, first
 * call smelt_run_glslang or smelt_run_clang. */
SMELT_API smelt_result *smelt_compile(const smelt_context *context, const smelt_input *inputs, size_t input_count,
                                      const smelt_compile_options *options);

typedef struct smelt_embed_options {
    uint32_t struct_size;
    uint32_t reserved; /* must be 0 */
    const char *symbol;
} smelt_embed_options;

/* Gives a header for C and C++ that defines `symbol` as an array of these bytes, and `symbol`_size as their number.
 * The array is aligned to 16, and ends in one more byte, of 0. */
SMELT_API smelt_result *smelt_embed(const smelt_context *context, const smelt_input *input,
                                    const smelt_embed_options *options);

#ifdef __cplusplus
}
#endif

#endif
