// LLVM makes a switch into a table in global memory, where Metal has no variables. A table that is marked Constant
// moves to constant memory, with every pointer into it.
#include "ir/report.h"
#include "msl/kernel/kernel.h"
#include "opt/effects.h"

static Id type_moved(Module *module, Id pointer) {
    return type_pointer(module, StorageClassUniformConstant, pointee_of(module, pointer));
}

static bool is_table(const Module *module, const Inst *inst) {
    return inst->op == OpVariable && inst->operands[VARIABLE_STORAGE] == StorageClassCrossWorkgroup &&
           inst->count > VARIABLE_INITIALIZER && ir_decoration(module, inst->id, DecorationConstant);
}

static bool derives_pointer(const Module *module, const Inst *inst) {
    return (inst_is_chain(inst) || inst_is_pointer_chain(inst) ||
            IS_ONE_OF(inst->op, OpBitcast, OpCopyObject, OpSelect, OpPhi)) &&
           is_pointer(module, inst->id);
}

// The table that one of its operands points into, or 0.
static Id table_used(const Map *tables, const Inst *inst) {
    FOR_EACH_USE(use, inst) {
        if (map_get(tables, *use)) return map_get(tables, *use);
    }
    return 0;
}

static bool stays_in_tables(const Module *module, const Map *tables, const Inst *inst) {
    if (IS_ONE_OF(inst->op, OpLoad, OpCopyMemory, OpCopyMemorySized)) return true;
    if (!map_get(tables, inst->id)) return false;
    FOR_EACH_USE(use, inst) {
        if (ir_op(module, *use) != OpLabel && is_pointer(module, *use) && !map_get(tables, *use)) return false;
    }
    return true;
}

void move_tables_to_constant_memory(Msl *msl) {
    Module *module = msl->module;
    Map tables = {0}; // by pointer
    for (Id next = module->sections[SectionGlobals].first; next;) {
        Inst *variable = ir_get(module, next);
        next = variable->next->id;
        if (!is_table(module, variable)) continue;
        variable->type = type_moved(module, variable->id);
        variable->operands[VARIABLE_STORAGE] = StorageClassUniformConstant;
        ir_unlink(module, variable);
        ir_insert_global(module, SectionGlobals, 0, variable); // after its new type
        *map_at(msl->arena, &tables, variable->id) = variable->id;
    }
    if (!tables.count) return;
    FOR_EACH_INST_IN_MODULE(inst, module) {
        Id table = derives_pointer(module, inst) ? table_used(&tables, inst) : 0;
        if (!table) continue;
        inst->type = type_moved(module, inst->id);
        *map_at(msl->arena, &tables, inst->id) = table;
    }
    FOR_EACH_INST_IN_MODULE(inst, module) {
        Id table = table_used(&tables, inst);
        if (!table || stays_in_tables(module, &tables, inst)) continue;
        refuse(msl, inst,
               "Metal has no global variables at program scope, and this needs the address of %s: declare it constant",
               ir_describe_id(module, table));
    }
    job_stop_on_error(module->job);
}
