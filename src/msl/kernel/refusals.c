// What OpenCL has and Metal has nothing like, found before any lowering could trip over it.
#include "ir/report.h"
#include "msl/kernel/kernel.h"

static void refuse_recursion(Msl *msl, const CallGraph *calls) {
    Module *module = msl->module;
    FOR_EACH_FUNCTION(function, module) {
        const Inst *definition = ir_get(module, function->id);
        if (!calls->may_recurse[definition->function_index]) continue;
        refuse(msl, definition, "Metal has no recursion, and %s calls itself, directly or not",
               ir_describe_id(module, function->id));
    }
}

static const char *missing_feature(const Inst *inst) {
    if (inst->op == OpFunctionPointerCallINTEL || inst->op == OpConstantFunctionPointerINTEL)
        return "function pointers";
    if (inst->op == OpTypePipe || inst->op == OpTypePipeStorage) return "pipes";
    if (inst->op == OpTypeQueue || inst->op == OpTypeDeviceEvent) return "device-side enqueue";
    if (inst->op == OpTypeUntypedPointerKHR) return "untyped pointers";
    if (inst->op == OpTypeVector && inst->operands[TYPE_LENGTH] == 1) return "vectors of one component";
    if (inst->op == OpTypePointer &&
        IS_ONE_OF(inst->operands[POINTER_STORAGE], StorageClassUniform, StorageClassOutput, StorageClassPushConstant,
                  StorageClassImage, StorageClassStorageBuffer, StorageClassPhysicalStorageBuffer)) {
        return "a shader's storage classes";
    }
    switch (grammar_op(inst->op)->op_class) {
    case ClassPipe: return "pipes";
    case ClassDeviceSideEnqueue: return "device-side enqueue";
    default: return NULL;
    }
}

static void refuse_if_missing(Msl *msl, const Inst *inst, const Inst *place) {
    const char *feature = missing_feature(inst);
    if (feature) refuse(msl, place, "a kernel with %s is not translated to Metal", feature);
}

static bool declares_missing_feature(const Module *module) {
    FOR_EACH_INST(global, module, module->sections[SectionGlobals]) {
        if (missing_feature(global)) return true;
    }
    return ir_has_capability(module, CapabilityDeviceEnqueue) ||
           ir_has_capability(module, CapabilityFunctionPointersINTEL);
}

static void refuse_instructions(Msl *msl) {
    Module *module = msl->module;
    if (!declares_missing_feature(module)) return;
    FOR_EACH_FUNCTION(function, module) {
        FOR_EACH_INST(parameter, module, function->parameters)
            refuse_if_missing(msl, ir_get(module, parameter->type), parameter);
        FOR_EACH_INST_IN(inst, module, function) {
            refuse_if_missing(msl, inst, inst);
            if (inst->type) refuse_if_missing(msl, ir_get(module, inst->type), inst);
            FOR_EACH_USE(use, inst) {
                const Inst *global = ir_get(module, *use);
                if (!inst_is_global(global)) continue;
                refuse_if_missing(msl, missing_feature(global) ? global : ir_get(module, global->type), inst);
            }
        }
    }
}

static void refuse_deep_types(Module *module) {
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        type->scratch = 0;
        if (!is_aggregate(type)) continue;
        FOR_EACH_USE(use, type) {
            const Inst *part = ir_get(module, *use);
            type->scratch = MAX(type->scratch, is_aggregate(part) ? part->scratch + 1 : 1);
        }
        if (type->scratch <= MAX_TYPE_DEPTH) continue;
        ir_fail(module, SMELT_LIMIT_EXCEEDED, type, "types nest deeper than the limit for Metal, %d", MAX_TYPE_DEPTH);
    }
}

static void refuse_options(Msl *msl) {
    const smelt_msl_options *options = &msl->options;
    if (has_option(msl, SMELT_MSL_CHECK_BOUNDS)) refuse(msl, NULL, "a kernel's pointers have no bounds to check");
    if (options->preset || options->binding_count || options->placement_count ||
        has_option(msl, SMELT_MSL_ARGUMENT_BUFFERS)) {
        refuse(msl, NULL, "a kernel's slots follow its arguments: maps, presets and argument buffers are for shaders");
    }
}

void refuse_kernel_features(Msl *msl, const CallGraph *calls) {
    Module *module = msl->module;
    if (!module->sections[SectionEntryPoints].first) refuse(msl, NULL, "the module has no entry point");
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints]) {
        if (entry->op != OpEntryPoint || entry->operands[ENTRY_MODEL] != ExecutionModelKernel)
            refuse(msl, entry, "a module with both kernels and shaders is not translated to Metal");
    }
    refuse_options(msl);
    refuse_deep_types(module);
    refuse_recursion(msl, calls);
    refuse_instructions(msl);
}
