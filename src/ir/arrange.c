// Gives loaded records their structure, and so enforces SPIR-V 2.4, "Logical Layout of a Module".
#include "ir/debug.h"
#include "ir/load.h"
#include "ir/report.h"

typedef struct Arranger {
    Module *module;
    Section section; // the latest one entered
    Function *function;
    Block *block; // while it lacks its terminator
    Location location;
    uint32_t location_index;
    Id last_annotation;
} Arranger;

static const char *const section_names[SECTION_COUNT] = {
    [SectionCapabilities] = "capabilities",
    [SectionExtensions] = "extensions",
    [SectionImports] = "imports",
    [SectionMemoryModel] = "memory model",
    [SectionAddressMode] = "sampler addressing mode",
    [SectionEntryPoints] = "entry points",
    [SectionExecutionModes] = "execution modes",
    [SectionSources] = "strings and sources",
    [SectionNames] = "names",
    [SectionProcesses] = "OpModuleProcessed instructions",
    [SectionDecorations] = "decorations",
    [SectionGlobals] = "types, constants and global variables",
    [SectionTrailing] = "functions",
};

Section ir_section_of(uint32_t op) {
    switch (op) {
    case OpCapability:
    case OpConditionalCapabilityINTEL: return SectionCapabilities;
    case OpExtension:
    case OpConditionalExtensionINTEL: return SectionExtensions;
    case OpExtInstImport: return SectionImports;
    case OpMemoryModel: return SectionMemoryModel;
    case OpSamplerImageAddressingModeNV: return SectionAddressMode;
    case OpEntryPoint:
    case OpConditionalEntryPointINTEL: return SectionEntryPoints;
    case OpExecutionMode:
    case OpExecutionModeId: return SectionExecutionModes;
    case OpString:
    case OpSource:
    case OpSourceContinued:
    case OpSourceExtension: return SectionSources;
    case OpName:
    case OpMemberName: return SectionNames;
    case OpModuleProcessed: return SectionProcesses;
    case OpDecorate:
    case OpMemberDecorate:
    case OpDecorationGroup:
    case OpGroupDecorate:
    case OpGroupMemberDecorate:
    case OpDecorateId:
    case OpDecorateString:
    case OpMemberDecorateString:
    case OpMemberDecorateIdEXT: return SectionDecorations;
    case OpTypeForwardPointer:
    case OpTypeStructContinuedINTEL:
    case OpConstantCompositeContinuedINTEL:
    case OpSpecConstantCompositeContinuedINTEL:
    case OpAsmTargetINTEL:
    case OpAsmINTEL:
    case OpAliasDomainDeclINTEL:
    case OpAliasScopeDeclINTEL:
    case OpAliasScopeListDeclINTEL: return SectionGlobals;
    case OpGraphARM:
    case OpGraphEntryPointARM:
    case OpGraphInputARM:
    case OpGraphSetOutputARM:
    case OpGraphEndARM: return SectionTrailing;
    default: return op_is_type(op) || op_is_constant(op) ? SectionGlobals : SectionNone;
    }
}

// Most instructions have one of the first opcodes of code, among which only decorations belong elsewhere.
static bool is_plain_code(uint32_t op) {
    return op >= OpFunction && op < OpNoLine && (op < OpDecorate || op > OpGroupMemberDecorate);
}

// Where the structure is lost, any further message would be a guess.
static _Noreturn void fail(Arranger *arranger, const Inst *inst, const char *message) {
    ir_hang_annotations(arranger->module, arranger->last_annotation);
    ir_fail(arranger->module, SMELT_INVALID_INPUT, inst, "%s", message);
}

static void set_location(Arranger *arranger, Location location) {
    bool is_known = location.line || location.debug_line || location.debug_scope;
    arranger->location = location;
    arranger->location_index = is_known ? ir_add_location(arranger->module, location) : 0;
}

static bool take_location(Arranger *arranger, Inst *inst) {
    Location location = arranger->location;
    if (inst->op == OpLine) location.line = inst->id;
    else if (inst->op == OpNoLine) location.line = 0;
    else if (!arranger->function || !ext_set_is_debug_info(inst->ext_set)) return false;
    else if (inst_is_debug(inst, ShaderDebugScope)) location.debug_scope = inst->id;
    else if (inst_is_debug(inst, ShaderDebugNoScope)) location.debug_scope = 0;
    else if (inst_is_debug(inst, ShaderDebugLine)) location.debug_line = inst->id;
    else if (inst_is_debug(inst, ShaderDebugNoLine)) location.debug_line = 0;
    else return false;
    if (arranger->block) inst->parent = arranger->block->id;
    arranger->section = MAX(arranger->section, SectionGlobals);
    set_location(arranger, location);
    return true;
}

static void place_in_section(Arranger *arranger, Inst *inst, Section section) {
    if (section < arranger->section || arranger->function) {
        fail(arranger, inst,
             arena_format(arranger->module->arena, "%s is out of place: it belongs with the %s, before the %s",
                          grammar_op_name(inst->op), section_names[section], section_names[arranger->section]));
    }
    arranger->section = section;
    if (section == SectionNames || section == SectionDecorations) arranger->last_annotation = inst->id;
    else ir_insert_global(arranger->module, section, 0, inst);
}

static void place_outside_function(Arranger *arranger, Inst *inst) {
    if (inst->op == OpFunction) {
        arranger->section = SectionTrailing;
        arranger->function = ir_add_function(arranger->module, inst);
    } else if (op_is_extended(inst->op)) {
        place_in_section(arranger, inst, MAX(arranger->section, SectionGlobals));
    } else if (op_is_variable(inst->op) || inst->op == OpUndef || inst->op == OpPoisonKHR) {
        place_in_section(arranger, inst, SectionGlobals);
    } else {
        fail(arranger, inst, "this instruction must be inside a function");
    }
}

static void place_between_blocks(Arranger *arranger, Inst *inst) {
    Module *module = arranger->module;
    Function *function = arranger->function;
    if (inst->op == OpLabel) {
        arranger->block = inst->block = NEW(module->arena, Block);
        inst->block->id = inst->id;
        ir_insert_block(module, function, function->last, inst->block);
    } else if (inst->op == OpFunctionParameter && !function->first) {
        ir_insert_parameter(module, function, 0, inst);
    } else if (inst->op == OpFunctionEnd) {
        arranger->function = NULL;
        set_location(arranger, (Location){0});
    } else if (inst->op == OpFunction) {
        fail(arranger, inst, "a function begins before the one above it has its OpFunctionEnd");
    } else {
        fail(arranger, inst, "this instruction is in no block: an OpLabel must come first");
    }
}

static void place_in_block(Arranger *arranger, Inst *inst) {
    if (inst->op == OpLabel || inst->op == OpFunctionEnd || inst->op == OpFunction) {
        fail(arranger, inst, "the block above does not end in a branch, a return or another terminator");
    }
    if (inst->op == OpFunctionParameter) fail(arranger, inst, "parameters must directly follow their OpFunction");
    ir_insert(arranger->module, arranger->block, 0, inst);
    if (op_is_terminator(inst->op)) {
        arranger->block = NULL;
        set_location(arranger, (Location){0});
    }
}

void ir_arrange(Module *module) {
    Arranger arranger = {.module = module};
    for (Id id = 1; id < module->loaded_count; id++) {
        Inst *inst = ir_get(module, id);
        inst->location = arranger.location_index;
        bool is_plain = is_plain_code(inst->op);
        if (!is_plain && take_location(&arranger, inst)) continue;
        Section section = is_plain ? SectionNone : ir_section_of(inst->op);
        if (section) place_in_section(&arranger, inst, section);
        else if (arranger.block) place_in_block(&arranger, inst);
        else if (arranger.function) place_between_blocks(&arranger, inst);
        else place_outside_function(&arranger, inst);
    }
    if (arranger.function) {
        fail(&arranger, ir_get(module, arranger.function->id),
             "the module is truncated: this function has no OpFunctionEnd");
    }
    ir_hang_annotations(module, arranger.last_annotation);
}
