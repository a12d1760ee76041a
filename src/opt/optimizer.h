// What the passes share, and the passes themselves. opt/recipes.c puts them in order.
//
// A pass takes a valid module, leaves a valid one in which no operand names a replaced instruction, and
// returns whether it changed anything; but see is_unresolved. One that changes a branch or a block calls flow_changed.
#pragma once

#include "analysis/calls.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/debug.h"
#include "opt/optimize.h"

typedef struct Flow Flow;
typedef struct RuleIndex RuleIndex;

typedef struct Optimizer {
    Module *module;
    uint32_t flags;
    const Observer *observer;
    bool is_mid_edit;   // some other function than the one in hand is half changed
    bool is_unresolved; // the pass that just ran has left ir_resolve_function to the recipe, as simplify does it anyway
    Arena *arena;       // the running pass's own, closed after it
    Arena *lasting_arena;
    bool is_structured; // whether control flow must stay structured, as in a shader

    // See opt/flow.h.
    Flow *flow;
    Arena *flow_arena;

    // See opt/effects.h.
    uint8_t *traits;
    Id trait_count;
    uint8_t variable_traits;                        // those of all global variables together
    uint8_t storage_only_ints, storage_only_floats; // masks of the widths that may only be moved and converted
    bool has_samplers, has_generic_pointers, has_privates;
    bool loads_handles;             // images or samplers may be loaded from memory
    bool has_commentary;            // non-semantic or debug instructions, whose operands may be anything
    const struct CLayout *c_layout; // NULL unless it is a kernel
    bool has_float_modes;           // some entry point asks for its own rounding or handling of subnormals
    bool keeps_float_values;        // some entry point asks for signed zeros, infinities and NaNs to be kept

    RuleIndex *rule_index;    // see opt/rewrite.c
    uint32_t growth_left;     // how many instructions inlining and unrolling may still add
    bool has_wanted_growth;   // and was refused it
    bool wants_another_round; // a pass has changed something that the passes before it could make use of
} Optimizer;

static inline bool optimizer_has(const Optimizer *optimizer, uint32_t flags) { return (optimizer->flags & flags) != 0; }

// Such a module is cleaned up again later. So a round that would only tidy is not worth its time, and nor is a sweep of
// the globals.
static inline bool is_metal_kernel(const Optimizer *optimizer) {
    return optimizer_has(optimizer, OptimizeForMetal) && !optimizer->is_structured;
}

// Takes `cost` instructions from the budget for growth, if it has them.
static inline bool optimizer_afford(Optimizer *optimizer, uint64_t cost) {
    optimizer->has_wanted_growth |= cost > optimizer->growth_left;
    if (cost > optimizer->growth_left) return false;
    optimizer->growth_left -= (uint32_t)cost;
    return true;
}

// ---- Passes on a function ----

bool fold_branches(Optimizer *optimizer, Function *function);
bool merge_blocks(Optimizer *optimizer, Function *function);
bool type_local_accesses(Optimizer *optimizer, Function *function);
bool infer_address_spaces(Optimizer *optimizer, Function *function);
bool structurize(Optimizer *optimizer, Function *function);
bool split_variables(Optimizer *optimizer, Function *function);
bool build_ssa(Optimizer *optimizer, Function *function);
bool simplify(Optimizer *optimizer, Function *function);
bool remove_dead_code(Optimizer *optimizer, Function *function);
bool propagate_copies(Optimizer *optimizer, Function *function);
bool convert_ifs(Optimizer *optimizer, Function *function);
bool hoist_invariants(Optimizer *optimizer, Function *function);
bool unroll_loops(Optimizer *optimizer, Function *function);
bool unroll_marked_loops(Optimizer *optimizer, Function *function);
bool merge_returns(Optimizer *optimizer, Function *function);
bool repair_pointers(Optimizer *optimizer, Function *function);
bool place_sampled_images(Optimizer *optimizer, Function *function);

// In a kernel, merge instructions are hints that need not describe a structure, and passes would be misled by them.
void drop_structure(Optimizer *optimizer, Function *function);

// ---- Passes on the module ----

// Runs last, since value numbering would undo it, and its copies would count against inlining and unrolling.
void place_handles(Optimizer *optimizer);

// Runs last too. The second is its work on one function.
void mend_folded_operands(const Optimizer *optimizer);
void mend_folded_operands_in(Module *module, Function *function);

// Runs first. Removes the non-semantic instructions that name what passes remove without asking who names it.
void strip_mentions_of_code(Module *module);

// Whether it loads an image or a sampler from memory that never changes.
bool is_handle_load(const Module *module, const Inst *inst);

bool freeze_spec_constants(Optimizer *optimizer);
bool fold_spec_constants(Optimizer *optimizer);
bool remove_dead_functions(Optimizer *optimizer);
bool make_space_variants(Optimizer *optimizer);
bool tag_generic_pointers(Optimizer *optimizer);
bool localize_privates(Optimizer *optimizer);
bool remove_unread_stores(Optimizer *optimizer);
bool remove_dead_members(Optimizer *optimizer);
bool remove_dead_globals(Optimizer *optimizer);
bool strip_debug(Optimizer *optimizer);
bool strip_non_semantic(Optimizer *optimizer);
bool trim_capabilities(Optimizer *optimizer);
bool check_legalized(Optimizer *optimizer);
