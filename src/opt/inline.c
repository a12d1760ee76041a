// Decides which calls to inline, and in what order.
//
// A function with several callers is optimized once, and then copied. One with a single caller is moved into
// it as it stands, from the top down, so that a long chain of calls is not optimized again at every link.
#include "opt/inline.h"

#include "analysis/calls.h"
#include "opt/edit.h"
#include "opt/effects.h"

// A copy for each call may add this many instructions in all; a callee as small as a call always goes in.
enum { GROWTH_FOR_SPEED = 600, SMALL_FOR_SPEED = 24, CALL_OVERHEAD = 4 };

// Inlining makes no function larger or deeper than this, past which each pass over it, and the driver's too, costs
// more for each instruction. When all is to be inlined, only SPIR-V's own limit on nesting holds.
enum { LARGEST_FUNCTION = 32000, DEEPEST_NEST = 64, DEEPEST_VALID_NEST = 1023 };

typedef struct Callee {
    uint32_t call_count, size, depth;
    bool is_kept;   // something other than a call names it
    bool is_barred; // from being inlined
    bool is_optimized, is_weighed, is_worth_copying, is_prepared;
    bool ends_abruptly; // some path through it does not return
} Callee;

typedef struct Call {
    Inst *inst;
    uint32_t depth;
    bool in_continue_construct;
} Call;

typedef struct Inliner {
    Optimizer *optimizer;
    Module *module;
    Arena *arena;
    FunctionRecipe *recipe;
    Callee *callees; // by function index
    VEC(Call) calls; // of the function in hand
    uint32_t size;   // likewise
} Inliner;

static Callee *callee_of(const Inliner *inliner, const Function *function) {
    return &inliner->callees[ir_get(inliner->module, function->id)->function_index];
}

static bool parameter_bars_inlining(const Module *module, const Inst *parameter) {
    const Inst *type = ir_get(module, parameter->type);
    bool can_be_copied = type->op == OpTypePointer && type->operands[POINTER_STORAGE] == StorageClassFunction;
    if (!can_be_copied && is_passed_by_value(module, parameter)) return true;
    return ir_decoration(module, parameter->id, DecorationVolatile) ||
           ir_decoration(module, parameter->id, DecorationCoherent);
}

static bool is_barred(const Inliner *inliner, const Function *function) {
    const Module *module = inliner->module;
    uint32_t control = ir_get(module, function->id)->operands[FUNCTION_CONTROL];
    if (!function->first || (control & FunctionControlOptNoneEXT)) return true;
    if ((control & FunctionControlDontInline) && !optimizer_has(inliner->optimizer, OptimizeLegalize)) return true;
    FOR_EACH_INST(parameter, module, function->parameters) {
        if (parameter_bars_inlining(module, parameter)) return true;
    }
    return false;
}

static bool is_absorbed(const Callee *callee) {
    return callee->call_count == 1 && !callee->is_kept && !callee->is_barred;
}

// Metal's compiler inlines for itself. A copy serves Smelt only where it may settle an address space or an operand that
// must be constant, and floats bear on neither.
static bool is_left_to_metal(const Inliner *inliner, const Function *function) {
    const Module *module = inliner->module;
    if (!is_metal_kernel(inliner->optimizer)) return false;
    FOR_EACH_INST(parameter, module, function->parameters) {
        if (!type_is_float(module, parameter->type)) return false;
    }
    return type_is_float(module, ir_type_id(module, function->id));
}

static bool is_worth_copying(const Inliner *inliner, const Function *function, Callee *callee) {
    if (callee->is_weighed) return callee->is_worth_copying;
    const Optimizer *optimizer = inliner->optimizer;
    callee->is_weighed = true;
    callee->size = count_instructions(inliner->module, function->first, function->last);
    uint64_t growth = (uint64_t)callee->size * (callee->call_count - !callee->is_kept);
    uint64_t overhead = (uint64_t)CALL_OVERHEAD * callee->call_count;
    // A pointer as an argument keeps its variable in memory, at the price of a store and a load or more.
    FOR_EACH_INST(parameter, inliner->module, function->parameters) {
        overhead += (ir_op(inliner->module, parameter->type) == OpTypePointer ? 4ULL : 0) * callee->call_count;
    }
    if (optimizer_has(optimizer, OptimizeInlineAll | OptimizeLegalize) || growth <= overhead + CALL_OVERHEAD) {
        return callee->is_worth_copying = true;
    }
    if (optimizer_has(optimizer, OptimizeForSize) || is_left_to_metal(inliner, function)) return false;
    bool is_asked_for = ir_get(inliner->module, function->id)->operands[FUNCTION_CONTROL] & FunctionControlInline;
    return callee->is_worth_copying = is_asked_for || callee->size <= SMALL_FOR_SPEED || growth <= GROWTH_FOR_SPEED;
}

static void prepare(Inliner *inliner, Function *function, Callee *callee) {
    callee->is_prepared = true;
    if (merge_returns(inliner->optimizer, function) && callee->is_optimized)
        inliner->recipe(inliner->optimizer, function);
    const Flow *flow = flow_of(inliner->optimizer, function);
    callee->size = count_instructions(inliner->module, function->first, function->last);
    FOR_EACH_BLOCK(block, function) {
        callee->depth = MAX(callee->depth, flow->nests[block->index].depth);
        Op ending = ir_terminator(inliner->module, block)->op;
        callee->ends_abruptly |= ending != OpBranch && ending != OpBranchConditional && ending != OpSwitch &&
                                 ending != OpReturn && ending != OpReturnValue;
    }
}

// `blocks` are those of `flow`, or copies of them. Calls are taken last first, so that cutting a block at each
// moves no instruction twice. Returns the size of the blocks, as count_instructions does.
static uint32_t find_calls(Inliner *inliner, const Flow *flow, const Block *block, Call outer) {
    uint32_t size = flow->cfg.count;
    for (uint32_t node = 0; node < flow->cfg.count; node++, block = block->next) {
        ir_get(inliner->module, block->id)->scratch = 0;
        FOR_EACH_INST(inst, inliner->module, block->insts) {
            size += !ext_set_is_debug_info(inst->ext_set);
            if (inst->op != OpFunctionCall) continue;
            // What is inlined into a loop's header ends up inside the loop, and in a selection there.
            const Nest *nest = &flow->nests[node];
            uint32_t depth = outer.depth + nest->depth + (is_loop_header(inliner->module, block) ? 2 : 0);
            VEC_PUSH(inliner->arena, &inliner->calls,
                     (Call){inst, depth, outer.in_continue_construct || nest->in_continue_construct});
        }
    }
    return size;
}

// Under the relaxed rules for HLSL, an argument need not have its parameter's type.
static bool arguments_fit(const Inliner *inliner, const Inst *call, const Function *function) {
    const Id *argument = &call->operands[CALL_ARGUMENTS];
    FOR_EACH_INST(parameter, inliner->module, function->parameters) {
        if (ir_type_id(inliner->module, ir_resolve(inliner->module, *argument++)) != parameter->type) {
            return optimizer_has(inliner->optimizer, OptimizeLegalize);
        }
    }
    return true;
}

static bool has_room(const Inliner *inliner, Call call, const Callee *callee) {
    if (optimizer_has(inliner->optimizer, OptimizeInlineAll | OptimizeLegalize)) {
        return call.depth + callee->depth <= DEEPEST_VALID_NEST;
    }
    return (!call.depth || !callee->depth || call.depth + callee->depth <= DEEPEST_NEST) &&
           ((callee->size <= SMALL_FOR_SPEED && callee->is_optimized) ||
            inliner->size + callee->size <= LARGEST_FUNCTION);
}

static bool inline_call(Inliner *inliner, Call call) {
    Optimizer *optimizer = inliner->optimizer;
    Function *function = ir_function(inliner->module, call.inst->operands[CALL_FUNCTION]);
    Callee *callee = callee_of(inliner, function);
    bool is_moved = is_absorbed(callee) && !callee->is_optimized;
    if (callee->is_barred || !arguments_fit(inliner, call.inst, function)) return false;
    if (!is_moved && !is_worth_copying(inliner, function, callee)) return false;
    if (!callee->is_prepared) prepare(inliner, function, callee);
    // Every path through a continue construct must lead to its back edge.
    if (call.in_continue_construct && callee->ends_abruptly) return false;
    if (!has_room(inliner, call, callee) || (!is_moved && !optimizer_afford(optimizer, callee->size))) return false;
    inliner->size += callee->size;

    const Flow *flow = flow_of(optimizer, function);
    const Block *tail = splice_call(optimizer, call.inst, function, is_moved), *body = tail;
    for (uint32_t i = 0; i < flow->cfg.count; i++) body = body->previous;
    if (is_moved) {
        find_calls(inliner, flow, body, call);
        flow_changed(optimizer);
    }
    return true;
}

static void mend_phis(Module *module, Function *function) {
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_PHI(phi, module, block) {
            for (Id *label = &phi->operands[PHI_BLOCK]; label < phi->operands + phi->count; label += 2) {
                while (ir_get(module, *label)->scratch) *label = ir_get(module, *label)->scratch;
            }
        }
    }
}

static void finish_function(Inliner *inliner, Function *function, bool has_calls) {
    Optimizer *optimizer = inliner->optimizer;
    Callee *callee = callee_of(inliner, function);
    if (function->removed || !function->first || callee->is_optimized) return;
    if (has_calls) {
        const Flow *flow = flow_of(optimizer, function);
        inliner->size = find_calls(inliner, flow, function->first, (Call){0});
        bool changed = false;
        optimizer->is_mid_edit = true;
        while (inliner->calls.count) changed |= inline_call(inliner, VEC_POP(&inliner->calls));
        optimizer->is_mid_edit = false;
        if (changed) {
            mend_phis(inliner->module, function);
            ir_resolve_function(inliner->module, function);
            flow_changed(optimizer);
        }
    }
    inliner->recipe(optimizer, function);
    callee->is_optimized = true;
}

bool inline_and_optimize(Optimizer *optimizer, FunctionRecipe *recipe) {
    Module *module = optimizer->module;
    Inliner inliner = {.optimizer = optimizer, .module = module, .arena = optimizer->arena, .recipe = recipe};
    CallGraph graph = call_graph_build(inliner.arena, module);
    if (remove_unreached_functions(module, &graph)) flow_changed(optimizer);
    inliner.callees = NEW_ARRAY(inliner.arena, Callee, module->functions.count);
    FOR_EACH_FUNCTION(function, module) {
        uint32_t index = ir_get(module, function->id)->function_index;
        inliner.callees[index] = (Callee){.call_count = graph.call_counts[index], .is_kept = graph.is_named[index]};
        inliner.callees[index].is_barred = graph.may_recurse[index] || is_barred(&inliner, function);
    }
    for (uint32_t i = 0; i < graph.callees_first.count; i++) {
        uint32_t index = graph.callees_first.data[i];
        if (is_absorbed(&inliner.callees[index])) continue;
        finish_function(&inliner, module->functions.data[index], graph_degree(&graph.references, index));
    }
    // What was to be moved into its caller, and could not be.
    for (uint32_t i = graph.callees_first.count; i-- > 0;) {
        finish_function(&inliner, module->functions.data[graph.callees_first.data[i]], true);
    }
    remove_dead_functions(optimizer);
    return true;
}
