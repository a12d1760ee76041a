// Metal has no combined image samplers. Whatever holds one keeps the texture, and gains a twin that holds the sampler.
#include "msl/raise/raise.h"

typedef struct Splitter {
    Msl *msl;
    Map twins; // by variable, parameter or value
} Splitter;

// The type of the twin, or 0 if it needs none.
static Id twin_type(Module *module, Id id) {
    const Inst *type = ir_get(module, id);
    if (type->op == OpTypeSampledImage) {
        bool is_texels = ir_operand(module, type, TYPE_ELEMENT)->operands[IMAGE_DIM] == DimBuffer;
        return is_texels ? 0 : ir_intern(module, OpTypeSampler, 0, NULL, 0);
    }
    if (type->op == OpTypePointer && type->operands[POINTER_STORAGE] == StorageClassUniformConstant) {
        Id pointee = twin_type(module, type->operands[POINTER_POINTEE]);
        return pointee ? type_pointer(module, StorageClassUniformConstant, pointee) : 0;
    }
    Id element = is_array(type) ? twin_type(module, type->operands[TYPE_ELEMENT]) : 0;
    if (!element) return 0;
    return type->op == OpTypeArray ? ir_intern(module, OpTypeArray, 0, WORDS(element, type->operands[TYPE_LENGTH]))
                                   : ir_intern(module, OpTypeRuntimeArray, 0, WORDS(element));
}

static const char *twin_name(Msl *msl, Id id) {
    const char *name = ir_name(msl->module, id);
    if (!name || !*name) return "smp";
    Text text = {.arena = msl->arena};
    text_add(&text, name);
    text_add(&text, "_sampler");
    return text_string(&text);
}

static void set_twin(Splitter *splitter, Id id, Id twin) { *map_at(splitter->msl->arena, &splitter->twins, id) = twin; }

static void split_variables(Splitter *splitter) {
    Msl *msl = splitter->msl;
    for (uint32_t i = 0; i < msl->resources.count; i++) {
        Id variable = msl->resources.data[i].variable;
        if (msl->resources.data[i].kind != SMELT_RESOURCE_COMBINED_IMAGE_SAMPLER || !msl->is_reached[variable])
            continue;
        Id type = twin_type(msl->module, pointee_of(msl->module, variable));
        Id twin = new_global(msl, StorageClassUniformConstant, type, twin_name(msl, variable));
        msl->bindings[i].sampler = twin;
        *map_at(msl->arena, &msl->binding_places, twin) = i + 1;
        set_twin(splitter, variable, twin);
    }
}

// Each twin follows its argument.
static void split_call(Splitter *splitter, Inst *call) {
    Ids operands = {0};
    FOR_EACH_USE(use, call) {
        VEC_PUSH(splitter->msl->arena, &operands, *use);
        Id twin = map_get(&splitter->twins, *use);
        if (twin) VEC_PUSH(splitter->msl->arena, &operands, twin);
    }
    if (operands.count != call->count)
        ir_rewrite(splitter->msl->module, call, OpFunctionCall, operands.data, operands.count);
}

// A type's scratch says whether it is a handle, or points to one.
static void mark_handle_types(Module *module) {
    ir_get(module, 0)->scratch = false;
    FOR_EACH_INST(type, module, module->sections[SectionGlobals])
        type->scratch = is_handle(module, type->op == OpTypePointer ? type_pointee(module, type->id) : type->id);
}

static void split_instruction(Splitter *splitter, Inst *inst) {
    Module *module = splitter->msl->module;
    if (inst->op == OpFunctionCall) split_call(splitter, inst);
    if (!ir_get(module, inst->type)->scratch) return;
    Id source_twin = inst->count ? map_get(&splitter->twins, inst->operands[0]) : 0;
    switch (inst->op) {
    case OpSampledImage:
        if (twin_type(module, inst->type)) set_twin(splitter, inst->id, inst->operands[PAIR_SAMPLER]);
        break;
    case OpImage: break;
    case OpLoad:
    case OpAccessChain:
    case OpCompositeExtract:
        if (source_twin) {
            Inst *twin = ir_clone(module, inst);
            twin->type = twin_type(module, inst->type);
            twin->operands[0] = source_twin;
            ir_insert(module, ir_block(module, inst->parent), inst->id, twin);
            set_twin(splitter, inst->id, twin->id);
        }
        break;
    default:
        refuse(splitter->msl, inst, "an image or sampler that comes from %s is not translated to Metal",
               grammar_op_name(inst->op));
    }
}

void split_samplers(Msl *msl) {
    if (!msl->has_textures) return;
    Module *module = msl->module;
    Splitter splitter = {.msl = msl};
    split_variables(&splitter);
    mark_handle_types(module);
    FOR_EACH_ITEM(Routine *, routine, msl->routines) {
        Function *function = (*routine)->function;
        FOR_EACH_INST(parameter, module, function->parameters) {
            Id type = twin_type(module, parameter->type);
            if (!type) continue;
            Inst *twin = ir_new_unset(module, OpFunctionParameter, type, 0);
            ir_insert_parameter(module, function, parameter->next->id, twin);
            ir_set_name(module, twin->id, NO_MEMBER, twin_name(msl, parameter->id));
            set_twin(&splitter, parameter->id, twin->id);
        }
        FOR_EACH_INST_IN(inst, module, function) split_instruction(&splitter, inst);
    }
    msl->samplers = splitter.twins;
}
