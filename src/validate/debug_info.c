// The debug-info sets: where each instruction may stand, and what its operands must name.
#include "ir/debug.h"
#include "validate/rules.h"

// What an operand must be.
typedef enum Role {
    RoleAny,
    RoleString,
    RoleNumber, // in the non-semantic set, a 32-bit unsigned constant; in OpenCL's, a literal
    RoleSize,   // a constant
    RoleType,   // a debug type
    RoleScope,  // a unit, function, block or composite
    RoleSource,
    RoleBasicType,
    RoleVectorType,
    RoleReturnType,
    RoleSignature,
    RoleDeclaration,
    RoleFunction,
    RoleLocal,
    RoleStorage,
    RoleExpression,
    RoleOperation,
    RoleInlinedAt,
    RoleMemberType,
    RoleTemplated,
    RoleTemplateParameter,
    RoleConstantOrNone,
    RoleMember,
    RoleGlobal,
    RoleCount,
    RoleBody,
    RoleFlag,
    RoleUnit,
    RoleIndex,
    RoleRepeatTwo, // the two before, for all that follow
    RoleDropped,   // OpenCL's set has it, and the non-semantic set does not
    RoleRepeat,    // the one before, for all that follow
    ROLE_COUNT
} Role;

static const char *const role_texts[ROLE_COUNT] = {
    [RoleString] = "an OpString",
    [RoleNumber] = "a 32-bit unsigned OpConstant",
    [RoleSize] = "an OpConstant",
    [RoleType] = "a debug type",
    [RoleScope] = "a lexical scope",
    [RoleSource] = "a DebugSource",
    [RoleBasicType] = "a DebugTypeBasic",
    [RoleVectorType] = "a DebugTypeVector",
    [RoleReturnType] = "a debug type or void",
    [RoleSignature] = "a DebugTypeFunction",
    [RoleDeclaration] = "a DebugFunctionDeclaration",
    [RoleFunction] = "a DebugFunction",
    [RoleLocal] = "a DebugLocalVariable",
    [RoleStorage] = "a variable or a parameter",
    [RoleExpression] = "a DebugExpression",
    [RoleOperation] = "a DebugOperation",
    [RoleInlinedAt] = "a DebugInlinedAt",
    [RoleMemberType] = "a debug type or a template parameter",
    [RoleTemplated] = "a DebugTypeComposite or a DebugFunction",
    [RoleTemplateParameter] = "a template parameter",
    [RoleConstantOrNone] = "an OpConstant or DebugInfoNone",
    [RoleMember] = "a DebugTypeMember, a DebugFunction or a DebugTypeInheritance",
    [RoleGlobal] = "a variable, a constant or DebugInfoNone",
    [RoleCount] = "an integer constant or a debug variable",
    [RoleUnit] = "a DebugCompilationUnit",
    [RoleIndex] = "an integer or a debug variable",
    [RoleBody] = "an OpFunction",
    [RoleFlag] = "a boolean constant",
};

enum { MOST_ROLES = 12 };
#define PLACE RoleSource, RoleNumber, RoleNumber // the file, the line and the column

// By the numbers of the non-semantic set, which OpenCL's shares.
static const uint8_t roles[][MOST_ROLES] = {
    [ShaderDebugCompilationUnit] = {RoleNumber, RoleNumber, RoleSource, RoleNumber},
    [ShaderDebugTypeBasic] = {RoleString, RoleSize, RoleNumber, RoleNumber},
    [ShaderDebugTypePointer] = {RoleType, RoleNumber, RoleNumber},
    [ShaderDebugTypeQualifier] = {RoleType, RoleNumber},
    [ShaderDebugTypeArray] = {RoleMemberType, RoleCount, RoleRepeat},
    [ShaderDebugTypeVector] = {RoleBasicType, RoleNumber},
    [ShaderDebugTypedef] = {RoleString, RoleType, PLACE, RoleScope},
    [ShaderDebugTypeFunction] = {RoleNumber, RoleReturnType, RoleMemberType, RoleRepeat},
    [ShaderDebugTypeEnum] = {RoleString, RoleType, PLACE, RoleScope, RoleSize, RoleNumber, RoleAny, RoleString,
                             RoleRepeatTwo},
    [ShaderDebugTypeComposite] = {RoleString, RoleNumber, PLACE, RoleScope, RoleString, RoleConstantOrNone, RoleNumber,
                                  RoleMember, RoleRepeat},
    [ShaderDebugTypeMember] = {RoleString, RoleMemberType, PLACE, RoleDropped, RoleSize, RoleSize, RoleNumber,
                               RoleSize},
    [ShaderDebugTypeTemplate] = {RoleTemplated, RoleTemplateParameter, RoleRepeat},
    [ShaderDebugTypeTemplateParameter] = {RoleString, RoleMemberType, RoleConstantOrNone, PLACE},
    [ShaderDebugGlobalVariable] = {RoleString, RoleType, PLACE, RoleScope, RoleString, RoleGlobal, RoleNumber},
    [ShaderDebugFunctionDeclaration] = {RoleString, RoleType, PLACE, RoleScope, RoleString, RoleNumber},
    [ShaderDebugFunction] = {RoleString, RoleSignature, PLACE, RoleScope, RoleString, RoleNumber, RoleNumber,
                             RoleDropped, RoleDeclaration},
    [ShaderDebugLexicalBlock] = {PLACE, RoleScope, RoleString},
    [ShaderDebugScope] = {RoleScope, RoleInlinedAt},
    [ShaderDebugInlinedAt] = {RoleNumber, RoleScope, RoleInlinedAt},
    [ShaderDebugLocalVariable] = {RoleString, RoleMemberType, PLACE, RoleScope, RoleNumber, RoleNumber},
    [ShaderDebugDeclare] = {RoleLocal, RoleStorage, RoleExpression, RoleIndex, RoleRepeat},
    [ShaderDebugValue] = {RoleLocal, RoleAny, RoleExpression, RoleIndex, RoleRepeat},
    [ShaderDebugOperation] = {RoleNumber, RoleRepeat},
    [ShaderDebugExpression] = {RoleOperation, RoleRepeat},
    [ShaderDebugSource] = {RoleString, RoleString},
    [ShaderDebugFunctionDefinition] = {RoleFunction, RoleBody},
    [ShaderDebugSourceContinued] = {RoleString},
    [ShaderDebugLine] = {PLACE, RoleNumber, RoleNumber},
    [ShaderDebugBuildIdentifier] = {RoleString, RoleNumber},
    [ShaderDebugStoragePath] = {RoleString},
    [ShaderDebugEntryPoint] = {RoleFunction, RoleUnit, RoleString, RoleString},
    [ShaderDebugTypeMatrix] = {RoleVectorType, RoleNumber, RoleFlag},
};

static bool is_debug_type(uint32_t number) {
    return (number >= ShaderDebugTypeBasic && number <= ShaderDebugTypeTemplate) ||
           (number >= ShaderDebugTypeMatrix && number != UINT32_MAX);
}

static bool is_template_parameter(uint32_t number) {
    return number >= ShaderDebugTypeTemplateParameter && number <= ShaderDebugTypeTemplateParameterPack;
}

static bool plays(const Validator *v, const Inst *inst, Role role) {
    uint32_t number =
        inst->op != OpExtInstImport && inst->ext_set == v->inst->ext_set ? inst->operands[EXT_NUMBER] : UINT32_MAX;
    switch (role) {
    case RoleString: return inst->op == OpString;
    case RoleNumber:
        return (inst->op == OpConstant || op_is_spec_constant(inst->op)) && type_fits(as_type(v, inst->type), Uint32);
    case RoleSize: return op_is_constant(inst->op);
    case RoleType: return is_debug_type(number) || number == ShaderDebugInfoNone;
    case RoleScope:
        return IS_ONE_OF(number, ShaderDebugCompilationUnit, ShaderDebugFunction, ShaderDebugLexicalBlock,
                         ShaderDebugTypeComposite);
    case RoleSource: return number == ShaderDebugSource;
    case RoleBasicType: return number == ShaderDebugTypeBasic;
    case RoleVectorType: return number == ShaderDebugTypeVector;
    case RoleReturnType: return inst->op == OpTypeVoid || plays(v, inst, RoleMemberType);
    case RoleSignature: return number == ShaderDebugTypeFunction;
    case RoleDeclaration: return number == ShaderDebugFunctionDeclaration;
    case RoleFunction: return number == ShaderDebugFunction;
    case RoleLocal: return number == ShaderDebugLocalVariable;
    case RoleStorage: return is_variable(inst) || inst->op == OpFunctionParameter;
    case RoleExpression: return number == ShaderDebugExpression;
    case RoleOperation: return number == ShaderDebugOperation;
    case RoleInlinedAt: return number == ShaderDebugInlinedAt;
    case RoleMemberType: return plays(v, inst, RoleType) || is_template_parameter(number);
    case RoleTemplated: return number == ShaderDebugTypeComposite || number == ShaderDebugFunction;
    case RoleTemplateParameter: return is_template_parameter(number);
    case RoleConstantOrNone: return op_is_constant(inst->op) || number == ShaderDebugInfoNone;
    case RoleMember:
        return IS_ONE_OF(number, ShaderDebugTypeMember, ShaderDebugFunction, ShaderDebugFunctionDeclaration,
                         ShaderDebugTypeInheritance);
    case RoleGlobal:
        return is_variable(inst) || op_is_constant(inst->op) || number == ShaderDebugInfoNone ||
               number == ShaderDebugExpression;
    case RoleCount:
        return (op_is_constant(inst->op) && is(as_type(v, inst->type), IntScalar)) ||
               number == ShaderDebugLocalVariable || number == ShaderDebugGlobalVariable;
    case RoleUnit: return number == ShaderDebugCompilationUnit;
    case RoleIndex: return is(as_type(v, inst->type), IntScalar) || plays(v, inst, RoleCount);
    case RoleBody: return inst->op == OpFunction;
    case RoleFlag: return op_is_constant(inst->op) && op_of(v, inst->type) == OpTypeBool;
    default: return true;
    }
}

static void check_roles(Validator *v, const uint8_t *list) {
    const Inst *inst = v->inst;
    for (uint32_t i = EXT_ARGUMENTS, place = 0; i < inst->count && place < MOST_ROLES; i++, place++) {
        if (list[place] == RoleDropped && inst->ext_set == ExtSetShaderDebug) place++;
        if (list[place] == RoleRepeat) place--;
        if (list[place] == RoleRepeatTwo) place -= 2;
        REQUIRE(v, !kind_is_id(inst_kinds(inst)[i]) || plays(v, inst_of(v, operand(v, i)), list[place]),
                "operand %u, %s, must be %s", i + 1 - EXT_ARGUMENTS, name_of(v, operand(v, i)),
                role_texts[list[place]]);
    }
}

static bool read_number(const Validator *v, uint32_t index, uint64_t *value) {
    *value = operand(v, index);
    return !kind_is_id(inst_kinds(v->inst)[index]) || known_integer(v, operand(v, index), value);
}

static void check_counts(Validator *v, uint32_t number) {
    uint64_t count = 0;
    if ((number == ShaderDebugTypeVector || number == ShaderDebugTypeMatrix) &&
        read_number(v, EXT_ARGUMENTS + 1, &count)) {
        REQUIRE(v, count && (count <= 4 || has(v, CapabilityLongVectorEXT)), "the count must be 1 to 4");
    }
}

static void check_known(Validator *v, uint32_t number) {
    expect_result(v, Void);
    if (number < COUNT_OF(roles)) check_roles(v, roles[number]);
    if (!v->is_thorough) return;
    check_counts(v, number);
    REQUIRE(v, number != ShaderDebugFunctionDefinition || operand(v, EXT_ARGUMENTS + 1) == v->function->id,
            "a definition must name the function that it is in");
    if (v->inst->ext_set == ExtSetShaderDebug) check_debug_position(v);
}

// spirv-val has no rules for the oldest set. But a scope is in no block, so passes would miss what it uses.
static void check_legacy_scope(Validator *v) {
    for (uint32_t i = EXT_ARGUMENTS; i < v->inst->count; i++) {
        const Inst *scope = inst_of(v, operand(v, i));
        REQUIRE_FOR_PASSES(v, scope->section == SectionGlobals && scope->ext_set == ExtSetLegacyDebug, "%s is no scope",
                           name_of(v, scope->id));
    }
}

// Operands that have no role could name anything. Passes do not see what a position names, since it is in no block, and
// they move the other instructions from function to function.
static void check_free_operands(Validator *v, uint32_t number) {
    bool is_position = IS_ONE_OF(number, ShaderDebugScope, ShaderDebugNoScope, ShaderDebugLine, ShaderDebugNoLine);
    FOR_EACH_USE(use, v->inst) {
        const Inst *named = inst_of(v, *use);
        if (number == ShaderDebugFunctionDefinition && *use == v->function->id) continue;
        bool is_earlier = named->id < v->inst->id;
        REQUIRE(v, is_earlier && !inst_stands_among_functions(named) && (!is_position || inst_is_global(named)),
                "debug information inside a function cannot name %s", name_of(v, named->id));
    }
}

void check_debug_info(Validator *v) {
    const Inst *inst = v->inst;
    uint32_t number = operand(v, EXT_NUMBER);
    bool is_local = debug_op_is_local(number);
    REQUIRE(v, is_local ? v->function != NULL : inst->section == SectionGlobals, "this instruction belongs %s",
            is_local ? "inside a function" : "with the types, constants and global variables");
    if (inst->ext_set == ExtSetLegacyDebug && number == ShaderDebugScope) check_legacy_scope(v);
    if (inst->ext_set != ExtSetLegacyDebug && grammar_ext_op(inst->ext_set, number)) check_known(v, number);
    if (is_local && !v->is_only) check_free_operands(v, number);
}
