// What the steps of the Metal back end share: the module on its way to Metal, and all that has been decided about it.
#pragma once

#include "analysis/resources.h"
#include "base/text.h"
#include "ir/builder.h"
#include "msl/features.h"
#include "msl/names.h"

typedef struct Argument Argument;
typedef struct Form Form;
typedef struct Rule Rule;
typedef struct Shape Shape;
typedef struct Statement Statement;
typedef struct Value Value;
typedef struct Entry Entry;

// Types are walked by recursion, once they are known to nest no deeper than this.
enum { MAX_TYPE_DEPTH = 64 };

// A function that will be printed.
typedef struct Routine {
    Function *function;
    Entry *entry;        // NULL unless it is a Metal entry point
    Ids globals;         // the variables that it or its callees use; all but an entry point take them as parameters
    Ids global_users;    // in a kernel: the instructions that name those
    Ids used_parameters; // of an entry point
    Statement *body;
    bool has_phis;
    uint8_t effects; // FORM_*: those of a call to it
} Routine;

typedef VEC(Routine *) Routines;

typedef struct Parameter {
    Id variable;
    const char *attribute; // without its brackets
} Parameter;

struct Entry {
    const Inst *declaration; // the OpEntryPoint
    ExecutionModel stage;
    Routine *routine;
    Ids interface;
    const char *name;       // of the Metal function
    const char *attributes; // before it; "" if none
    VEC(Parameter) parameters;
    uint32_t thread_count; // in a workgroup; 0 unless that is fixed
    smelt_msl_entry_point reflected;
};

// What a resource has become. Binding.resource->variable is the buffer, the texture or the lone sampler.
typedef struct Binding {
    const Resource *resource;
    Id sampler; // the variable that was split off a combined image sampler
    smelt_msl_resource slots;
    bool is_apart;       // an array that is an argument buffer of its own: see slots/long_arrays.c
    uint32_t data_size;  // of push constants: where their data ends, rounded up to 4
    uint32_t metal_size; // and where their struct does
} Binding;

// A varying that is interpolated at places of the shader's choice: see raise/interpolants.c.
typedef struct Interpolant {
    Id variable; // of Metal's type for that
    Id source;   // the input variable,
    Words path;  // and where in it the varying is
} Interpolant;

// What an OpenCL kernel takes: see kernel/arguments.c.
typedef struct Kernel {
    VEC(Argument) arguments;
    uint32_t values_size; // in the immediate block
    uint32_t alignment;   // the greatest of theirs
    uint32_t immediate_slot;
} Kernel;

enum { IMMEDIATE_COUNT = SMELT_MSL_IMMEDIATE_WORK_DIM + 1 };

typedef struct Msl {
    Module *module;
    Arena *arena;
    smelt_msl_options options; // with the defaults filled in
    bool fast_math;

    VEC(Entry) entries;
    Routines routines;  // callees first
    Map routine_places; // by function, from 1
    Routines routines_by_place;
    Routine *constants; // computes what depends on function constants; printed at program scope
    Defaults defaults;
    Id checked_count; // the ids that the check saw
    bool *is_reached; // by those: whether an entry point can depend on that global

    VEC(Kernel) kernels; // none in a module of shaders
    Map kernel_places;   // by function, from 1
    Map group_scratch;   // by type: see kernel/groups.c
    Id printf_buffer, lock_buffer, group_lock;
    VEC(const char *) formats; // of printf
    Table format_places;

    Resources resources;
    uint32_t declared_count;        // of those, the module's own; the rest are vertex buffers
    Binding *bindings;              // one for each resource
    Map binding_places;             // by variable, from 1
    uint32_t immediate_slot;        // of the immediate block
    uint32_t sizes_slot;            // of the buffer sizes; SMELT_NONE if they are in that block
    uint32_t size_count;            // how many of those there are
    Id immediates[IMMEDIATE_COUNT]; // the variable for each smelt_msl_immediate that is read
    Ids array_lengths;              // instructions that wait for the buffer sizes
    Map built_ins;                  // input variables that lowerings have asked for
    VEC(Interpolant) interpolants;
    Id demoted_flag;  // see raise/demote.c
    Map samplers;     // the sampler of each combined image sampler
    Map texture_uses; // see raise/textures.h
    Map copiers;      // generated functions, by what they convert

    Names names;
    const Rule **rules; // by key, once one has been looked up: see raise/rules.h
    Routines generated; // functions that are yet to be listed in `routines`
    VEC(Form) forms;
    VEC(Shape *) shapes;
    Value *values; // by id, once the instructions are final: see tree.h
    uint32_t value_count;
    uint64_t helpers; // a bit for each Helper that is called

    bool has_variable_pointers;
    bool passes_buffers;     // a pointer into a bound buffer may be passed, stored or selected
    bool has_pointer_values; // that, or there are device addresses
    bool has_access_masks;   // some load, store or copy has memory operands
    bool has_kills;          // OpKill or OpTerminateInvocation
    bool has_textures, has_cooperative_matrices, has_spec_constants;
    bool forbids_contraction, has_invariance;
    bool has_tagged_addresses;            // see kernel/addresses.c
    bool has_logging, has_dropped_printf; // see raise/printf.c
    Table refusals;                       // the messages given so far
    uint32_t objection_count;             // of the job's errors, those that leave the module fit to be raised
} Msl;

static inline bool has_option(const Msl *msl, uint32_t flag) { return msl->options.flags & flag; }

static inline bool has_kernels(const Msl *msl) { return msl->kernels.count; }

// NULL unless the function is a kernel.
static inline Kernel *kernel_of(const Msl *msl, Id function) {
    uint32_t place = map_get(&msl->kernel_places, function);
    return place ? &msl->kernels.data[place - 1] : NULL;
}

// The body must not add to the vector.
#define FOR_EACH_ITEM(Type, item, vec) for (Type *item = (vec).data; item && item != (vec).data + (vec).count; item++)

// ---- program.c ----

// Makes a routine, which the caller lists in Msl.routines.
Routine *new_routine(Msl *msl, Function *function);
Routine *routine_of(const Msl *msl, Id function);

// A function with one empty block, and no parameters yet. `name` may be NULL.
Routine *new_function(Msl *msl, Id result_type, const char *name);
Id add_parameter(Msl *msl, Routine *routine, Id type, const char *name);

// A variable outside all functions. `name` may be NULL.
Id new_global(Msl *msl, StorageClass storage, Id pointee, const char *name);

// A private bool that starts as false.
Id new_private_flag(Msl *msl, const char *name);

// NULL unless the variable is a resource, or the sampler of one.
Binding *binding_of(const Msl *msl, Id variable);

// An input variable for a built-in, and the variable for something that the host puts in the immediate block.
Id built_in_variable(Msl *msl, BuiltIn built_in, Id type);
Id immediate_variable(Msl *msl, smelt_msl_immediate item);

// The entry point's execution mode, or NULL.
const Inst *find_mode(const Msl *msl, const Entry *entry, ExecutionMode mode);

// Reports what Metal or Smelt cannot do, once for each message, and carries on. `inst` may be NULL.
void refuse(Msl *msl, const Inst *inst, const char *format, ...) PRINTF_LIKE(3);

// The same, for what does not hinder raising, so that the reasons which show only then are given in the same run.
void object_to(Msl *msl, const Inst *inst, const char *format, ...) PRINTF_LIKE(3);

static inline bool is_blocked(const Msl *msl) { return msl->module->job->error_count > msl->objection_count; }

static inline void stop_if_blocked(const Msl *msl) {
    if (is_blocked(msl)) job_stop_on_error(msl->module->job);
}

// ---- features.c ----

bool has_feature(const Msl *msl, Feature feature);

// Refuses `inst`, naming the version that has the feature, unless the chosen one does.
void require(Msl *msl, const Inst *inst, Feature feature);

// ---- The steps ----

void check_options(Msl *msl); // and fills in their defaults
void check_module(Msl *msl);
void check_interface_features(Msl *msl, const Entry *entry); // part of that, once the code has been seen
void check_buffer_features(Msl *msl);                        // likewise
void check_starts_null(Msl *msl, const Inst *variable);      // for where Smelt can only clear a variable
void raise_module(Msl *msl);
void print_module(Msl *msl, Text *text);
