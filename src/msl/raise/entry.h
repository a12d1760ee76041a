// The parts of building an entry point: what it takes, what it declares, and what it returns.
#pragma once

#include "msl/dialect.h"

typedef struct Frame {
    Msl *msl;
    Entry *entry;
    Builder prologue;
    bool shades_samples;
    Map is_used;   // by global
    Map stand_ins; // what the entry point's own code uses in place of a global
} Frame;

// ---- entry.c ----

static inline bool frame_uses(const Frame *frame, Id global) { return map_get(&frame->is_used, global); }
void frame_add_parameter(Frame *frame, Id variable, const char *attribute);
void frame_substitute(Frame *frame, Id global, Id pointer);

// A local variable that stands in for the global, with its name and its initializer.
Id frame_localize(Frame *frame, Id global);

// The item of the immediate block, which the entry point now reads.
Id frame_load_immediate(Frame *frame, Builder *builder, smelt_msl_immediate item);

// ---- varyings.c ----

#define NO_FIELD UINT32_MAX

enum { MAX_LEAVES = 256 };

// A scalar or vector within an input or output variable.
typedef struct Leaf {
    Id variable, type;
    const uint32_t *path;
    uint32_t depth;
    Traits traits;
    uint32_t field, lane; // where it is in the stage's struct
} Leaf;

// The struct that a stage takes or returns.
typedef struct Stage {
    VEC(Leaf) leaves;
    VEC(Field) fields;
    Ids types; // of the fields
} Stage;

// Adds the leaves of a variable, with no fields yet. A built-in is one leaf, whatever its type.
void stage_add_leaves(Frame *frame, Stage *stage, Id variable);

// Returns its index.
uint32_t stage_add_field(Msl *msl, Stage *stage, Id type, Field field);

// Gives a leaf that is no built-in its field.
void stage_place_varying(Frame *frame, Stage *stage, Leaf *leaf);

// Gives each clip distance a leaf and a varying of its own, which is how a fragment function gets them.
void stage_add_clip_varyings(Frame *frame, Stage *stage, Leaf array);

// A struct with the entry point's name and this suffix.
Id stage_type(Frame *frame, const Stage *stage, const char *suffix);

// Whether the leaf is a whole variable and a whole field, so that the field can stand in for the variable.
bool leaf_is_direct(const Stage *stage, const Leaf *leaf);

// `root` points to what stands in for the leaf's variable.
Id build_leaf_pointer(Builder *builder, Id root, const Leaf *leaf);

// ---- interpolants.c ----

// The input variable behind an interpolant's variable; any other global itself.
Id interpolated_variable(const Msl *msl, Id global);

// The variable of the leaf's interpolant, if the entry point uses one; else 0.
Id leaf_interpolant(const Frame *frame, const Leaf *leaf);

// What the leaf is when it is simply read, from the value of its interpolant.
Id build_interpolated(Frame *frame, const Leaf *leaf, Id interpolant);

// ---- built_ins.c ----

// The value of a built-in input, in Metal's type for it. `where` may be NULL.
Id build_built_in_input(Frame *frame, BuiltIn built_in, const Inst *where);

// Only Vulkan's rules give a built-in its type. Refuses one that is not `metal_type`, but for the sign, and returns
// false. The clip distances are an array of that type, and the sample mask may be.
bool check_built_in_type(Msl *msl, const Leaf *leaf, Id metal_type);

// Under multiview, the layer that is being drawn.
Id build_view_layer(Frame *frame);

// Makes the variable itself the parameter, if Metal has the built-in as it is. Returns whether it did.
bool take_built_in_directly(Frame *frame, BuiltIn built_in, Id variable);

// ---- inputs.c, outputs.c, resources.c, argument_buffers.c, immediates.c ----

void build_inputs(Frame *frame);
void build_outputs(Frame *frame);
void bind_resources(Frame *frame);
void bind_argument_buffers(Frame *frame);
void bind_immediates(Frame *frame);

// "buffer(3)". `table` is "buffer", "texture", "sampler" or "id".
const char *slot_attribute(Frame *frame, const char *table, uint32_t slot, Id variable);

// Declares a buffer as another view of one that is bound.
void declare_alias(Frame *frame, Id variable, Id bound);
