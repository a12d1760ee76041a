#include "kernel/repair.h"

#include "analysis/cfg.h"
#include "ir/annotations.h"
#include "kernel/repairer.h"
#include "link/link.h"

static const char *const warnings[FAULT_COUNT] = {
    [FaultOneComponent] = "a vector has one component, and is taken as a scalar",
    [FaultOddLength] = "a vector has a length that SPIR-V lacks, and is taken as a struct of its components",
    [FaultConstantComposite] = "a constant holds a specialization constant, and is made one itself",
    [FaultRepeatedWrap] = "NoSignedWrap or NoUnsignedWrap is repeated, and is kept once",
    [FaultIntegerRounding] = "a conversion between integers has a rounding mode, which is dropped",
    [FaultSameWidth] = "an integer is converted to its own type, and is copied",
    [FaultWideMasked] = "OpBitwiseAnd masks an integer that is wider than its result, which is truncated",
    [FaultRepeatedParent] = "a phi repeats a block and its value, and keeps them once",
    [FaultIntegerAll] = "OpAll or OpAny is given integers, and tests their sign bits as OpenCL C does",
    [FaultElementPointer] = "a vload or vstore is given a pointer to another type than its components', which is cast",
    [FaultScalarExponent] = "ldexp is given one exponent for a vector, which is repeated for each component",
    [FaultNarrowStride] = "OpGroupAsyncCopy has a stride that is narrower than its count, and is widened",
    [FaultWeakExchange] = "OpAtomicCompareExchangeWeak is gone from this version, and becomes the strong one",
    [FaultBlockOrder] = "a block comes before one that dominates it, and is moved",
    [FaultInterface] = "an entry point does not list all the variables that it uses, and they are added",
};

// ---- The order of blocks ----

// Whether the branches are sound, and some block is not reached by way of the blocks before it.
static bool may_be_out_of_order(const Module *module, const Function *function) {
    FOR_EACH_BLOCK(block, function) ir_get(module, block->id)->scratch = block == function->first;
    bool has_stray = false;
    FOR_EACH_BLOCK(block, function) {
        bool is_reached = ir_get(module, block->id)->scratch;
        has_stray |= !is_reached;
        FOR_EACH_TARGET(target, ir_terminator(module, block)) {
            Inst *label = ir_get(module, *target);
            if (label->op != OpLabel || label->parent != function->id) return false;
            label->scratch |= is_reached;
        }
    }
    return has_stray;
}

static void repair_order(Repairer *repairer, Function *function) {
    Module *module = repairer->module;
    if (!may_be_out_of_order(module, function)) return;
    Cfg cfg = cfg_build(repairer->arena, module, function, CfgBranches);
    Dominators tree = cfg_dominators(repairer->arena, &cfg);
    uint32_t early = 1;
    while (early < cfg.count && (tree.parent[early] == NO_NODE || tree.parent[early] < early)) early++;
    if (early == cfg.count) return;
    note(repairer, FaultBlockOrder, ir_get(module, cfg.blocks[early]->id));
    Words order = graph_reverse_postorder(repairer->arena, &cfg.successors, 0);
    for (uint32_t i = 1; i < order.count; i++) {
        ir_unlink_block(cfg.blocks[order.data[i]]);
        ir_insert_block(module, function, cfg.blocks[order.data[i - 1]], cfg.blocks[order.data[i]]);
    }
}

// ---- The whole ----

// Only additions are taken: what is listed twice, or is no variable, is the validator's to refuse.
static void repair_interfaces(Repairer *repairer) {
    Module *module = repairer->module;
    if (interfaces_are_full(module)) return;
    VEC(Inst) originals = {0};
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints]) {
        VEC_PUSH(repairer->arena, &originals, *entry);
        VEC_LAST(&originals).operands = arena_copy(repairer->arena, entry->operands, entry->count * sizeof(Id));
    }
    complete_interfaces(module);
    for (uint32_t i = 0; i < originals.count; i++) {
        const Inst *original = &originals.data[i];
        Inst *entry = ir_get(module, original->id);
        if (entry->count > original->count &&
            memcmp(entry->operands, original->operands, original->count * sizeof(Id)) == 0) {
            note(repairer, FaultInterface, entry);
        } else {
            ir_rewrite(module, entry, entry->op, original->operands, original->count);
        }
    }
}

static bool warn(const Repairer *repairer) {
    bool has_faults = false;
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        uint32_t count = repairer->counts[fault];
        if (!count) continue;
        has_faults = true;
        smelt_diagnostic where = repairer->first_places[fault];
        where.severity = SMELT_WARNING;
        job_report(repairer->module->job, SMELT_OK, where, "repaired: %s%s", warnings[fault],
                   count > 1 ? arena_format(repairer->arena, " (%u times)", count) : "");
    }
    return has_faults;
}

bool repair_kernel(Module *module) {
    if (!ir_has_capability(module, CapabilityKernel)) return false;
    Repairer repairer = {.module = module, .arena = arena_open(module->job)};
    repair_vectors(&repairer);
    repair_constants(&repairer);
    FOR_EACH_FUNCTION(function, module) {
        repair_instructions(&repairer, function);
        repair_order(&repairer, function);
    }
    repair_interfaces(&repairer);
    bool has_faults = warn(&repairer);
    arena_close(repairer.arena);
    return has_faults;
}
