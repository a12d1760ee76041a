// Declaring extensions and extended sets, and the way from an extended instruction to its set's rules.
#include "validate/rules.h"

static void check_extension(Validator *v) {
    Extension extension = grammar_find_extension(inst_string(v->inst, 0));
    bool needs_1_4 = IS_ONE_OF(extension, SPV_KHR_workgroup_memory_explicit_layout, SPV_EXT_mesh_shader,
                               SPV_NV_shader_invocation_reorder, SPV_EXT_shader_invocation_reorder,
                               SPV_NV_cluster_acceleration_structure, SPV_NV_linear_swept_spheres,
                               SPV_QCOM_image_processing, SPV_QCOM_image_processing2, SPV_KHR_opacity_micromap);
    bool needs_1_3 = IS_ONE_OF(extension, SPV_KHR_vulkan_memory_model, SPV_QCOM_cooperative_matrix_conversion);
    uint32_t version = needs_1_4 ? SPIRV_1_4 : needs_1_3 ? SPIRV_1_3 : SPIRV_1_0;
    REQUIRE_THOROUGH(v, is_since(v, version), "this extension needs SPIR-V 1.%u", version & 0xff);
}

static void check_print(Validator *v) {
    if (!grammar_ext_op(ExtSetDebugPrintf, operand(v, EXT_NUMBER))) return;
    expect_result(v, Void);
    Id format = operand(v, EXT_ARGUMENTS);
    REQUIRE(v, op_of(v, format) == OpString, "the format, %s, must be an OpString", name_of(v, format));
}

static bool refers_forward(const Inst *inst) {
    FOR_EACH_USE(use, inst) {
        if (*use >= inst->id) return true;
    }
    return false;
}

static void check_extended(Validator *v) {
    ExtSet set = v->inst->ext_set;
    bool is_commentary = ext_set_is_non_semantic(set) || ext_set_is_debug_info(set);
    REQUIRE(v, v->function || is_commentary || v->graph, "this instruction must be inside a function");
    REQUIRE_FOR_PASSES(v, !v->graph, "Smelt can validate the operators of a graph, but not transform them");
    REQUIRE(v, !v->graph || v->inst->next->id, "the graph has no OpGraphEndARM");
    if (v->graph) return;
    REQUIRE(v, v->inst->op == OpExtInst || ext_set_is_non_semantic(set),
            "only a non-semantic instruction may refer forward");
    REQUIRE(v, !v->is_only || v->inst->op == OpExtInst || refers_forward(v->inst), // store mends it
            "OpExtInstWithForwardRefsKHR must name an id that is defined later");
    if (set == ExtSetGlsl) check_glsl(v);
    else if (set == ExtSetOpencl) check_opencl(v);
    else if (ext_set_is_debug_info(set)) check_debug_info(v);
    else if (set == ExtSetClspv && v->is_thorough) check_clspv(v);
    else if (set == ExtSetDebugPrintf) check_print(v);
    else if (set == ExtSetAmdTrinary)
        match_signature(v, (Signature){Numbers, AsResult, AsResult, AsResult}, EXT_ARGUMENTS);
}

void check_extension_use(Validator *v) {
    if (v->inst->op == OpExtension) {
        check_extension(v);
    } else if (v->inst->op == OpExtInstImport) {
        REQUIRE_THOROUGH(v,
                         !ext_set_is_non_semantic(v->inst->ext_set) || is_since(v, SPIRV_1_6) ||
                             ir_has_extension(v->module, "SPV_KHR_non_semantic_info"),
                         "a non-semantic set needs SPIR-V 1.6 or SPV_KHR_non_semantic_info");
        if (v->inst->ext_set == ExtSetClspv && v->is_thorough) check_clspv_version(v, v->inst);
    } else if (v->inst->op != OpConditionalExtensionINTEL) {
        check_extended(v);
    }
}
