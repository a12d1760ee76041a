// The optimizer, as the pipeline sees it.
#pragma once

#include "ir/ir.h"

enum {
    OptimizeForSize = 1 << 0,
    OptimizeFastMath = 1 << 1,
    OptimizeLegalize = 1 << 2,  // the input may be valid only under the relaxed rules for HLSL
    OptimizeInlineAll = 1 << 3, // within the budget for growth
    OptimizeKeepNames = 1 << 4, // a value takes the name of the variable that held it
    OptimizeKeepBindings = 1 << 5,
    OptimizeKeepInterface = 1 << 6,
    OptimizeKeepSpecConstants = 1 << 7,
    OptimizeKeepLayouts = 1 << 8,  // every struct keeps all its members
    OptimizeForMetal = 1 << 9,     // where a kernel is simplified and swept once more, after it has been flattened
    OptimizeNeverStored = 1 << 10, // the result is being lowered, so a copy of no bytes may stay
};

// Told of each pass that runs. `function` is NULL for a pass on the module.
typedef struct Observer {
    void (*before)(void *user, const char *pass);
    void (*after)(void *user, const char *pass, const Function *function, bool changed);
    void *user;
} Observer;

typedef struct OptimizeOptions {
    uint32_t flags;
    const char *const *passes; // the names of passes and of recipes, in order
    size_t pass_count;
    const Observer *observer; // may be NULL
} OptimizeOptions;

// NULL past the last.
const char *optimizer_pass_name(size_t index);

// The module must be valid.
void optimize(Module *module, const OptimizeOptions *options);

// Gives the specialization constant with this SpecId a value, which is final if `freezes`.
void specialize(Module *module, const smelt_specialization *values, size_t count, bool freezes);

// Removes the non-semantic instructions that are valid only while the code keeps its order.
void strip_mentions_of_order(Module *module);

// Removes all entry points but those of this name.
void keep_entry_point(Module *module, const char *name);
