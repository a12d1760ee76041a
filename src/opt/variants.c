// Gives a function that takes generic pointers a variant for each set of spaces in which its callers' are known to be.
#include "opt/address_spaces.h"

typedef struct Cloner {
    Optimizer *optimizer;
    Module *module;
    Map variants; // by the function and the variant's type
} Cloner;

static bool is_linkage(const Inst *note, const void *unused) {
    (void)unused;
    return annotation_is(note, DecorationLinkageAttributes);
}

// Inside, each pointer is cast to Generic again, for infer_address_spaces to follow.
static Function *make_variant(Cloner *cloner, Function *original, const Inst *signature) {
    Module *module = cloner->module;
    const Inst *model = ir_get(module, original->id);
    Inst *definition = ir_new(module, OpFunction, model->type, WORDS(model->operands[FUNCTION_CONTROL], signature->id));
    definition->annotations = ir_filter_annotations(module, model->annotations, is_linkage, NULL);
    Function *variant = ir_add_function(module, definition);
    Builder casts = {.module = module, .block = ir_new_block(module)};
    ir_insert_block(module, variant, NULL, casts.block);
    const Id *type = &signature->operands[SIGNATURE_PARAMETERS];
    FOR_EACH_INST(parameter, module, original->parameters) {
        Inst *copy = ir_clone(module, parameter);
        copy->type = *type++;
        ir_insert_parameter(module, variant, 0, copy);
        parameter->scratch =
            copy->type == parameter->type ? copy->id : BUILD(&casts, OpPtrCastToGeneric, parameter->type, copy->id);
    }
    copy_blocks(module, original->first, original->last, casts.block);
    Block *entry = casts.block->next;
    ir_move_instructions(module, casts.block, entry, builder_at_start(module, entry).before);
    ir_remove_block(module, casts.block);
    FOR_EACH_INST(inst, module, entry->insts) {
        bool declares_cast = inst_is_debug(inst, ShaderDebugDeclare) &&
                             ir_operand(module, inst, DEBUG_VALUE_VALUE)->op == OpPtrCastToGeneric;
        if (declares_cast || inst_is_debug(inst, ShaderDebugFunctionDefinition)) ir_remove(module, inst);
    }
    infer_address_spaces(cloner->optimizer, variant);
    return variant;
}

static bool call_variant(Cloner *cloner, Inst *call) {
    Module *module = cloner->module;
    Function *callee = ir_function(module, call->operands[CALL_FUNCTION]);
    bool has_casts = false;
    FOR_EACH_USE(use, call) has_casts |= ir_op(module, *use) == OpPtrCastToGeneric;
    if (!has_casts || !callee->first) return false;

    Id *types = NEW_UNSET(cloner->optimizer->arena, Id, call->count);
    types[SIGNATURE_RESULT] = call->type;
    for (uint32_t i = CALL_ARGUMENTS; i < call->count; i++) {
        const Inst *argument = ir_operand(module, call, i);
        types[i] = argument->op == OpPtrCastToGeneric ? ir_type_id(module, argument->operands[0]) : argument->type;
    }
    const Inst *signature = ir_get(module, ir_intern(module, OpTypeFunction, 0, types, call->count));
    Id variant = map_get(&cloner->variants, map_key(callee->id, signature->id));
    if (!variant) {
        if (!optimizer_afford(cloner->optimizer, count_instructions(module, callee->first, callee->last))) return false;
        variant = make_variant(cloner, callee, signature)->id;
        *map_at(cloner->optimizer->arena, &cloner->variants, map_key(callee->id, signature->id)) = variant;
    }
    FOR_EACH_USE(use, call) {
        if (ir_op(module, *use) == OpPtrCastToGeneric) *use = ir_get(module, *use)->operands[0];
    }
    call->operands[CALL_FUNCTION] = variant;
    return true;
}

bool make_space_variants(Optimizer *optimizer) {
    Cloner cloner = {.optimizer = optimizer, .module = optimizer->module};
    bool changed = false;
    if (!optimizer->has_generic_pointers) return false;
    FOR_EACH_FUNCTION(function, optimizer->module) { // which also meets the variants
        FOR_EACH_INST_IN(inst, optimizer->module, function) {
            if (inst->op == OpFunctionCall) changed |= call_variant(&cloner, inst);
        }
    }
    return changed;
}
