// SPV_QCOM_image_processing: weights and blocks come from descriptors that are marked for that use alone.
#include "validate/images.h"

// Whether the image or the sampler of a sampled image was loaded from a variable with the decoration.
static bool is_marked(const Validator *v, Id value, uint32_t part, Decoration decoration) {
    const Inst *inst = inst_of(v, value);
    if (inst->op == OpSampledImage) inst = inst_of(v, inst->operands[part]);
    return inst->op == OpLoad && is_decorated(v, pointer_origin(v, inst->operands[LOAD_POINTER])->id, decoration);
}

static void require_marked(Validator *v, uint32_t index, uint32_t part, Decoration decoration) {
    REQUIRE_THOROUGH(v, is_marked(v, operand(v, index), part, decoration), "%s must come from a variable that is %s",
                     name_of(v, operand(v, index)), grammar_enumerant_name(KindDecoration, decoration));
}

void require_plain_texture(Validator *v, Id image) {
    REQUIRE_THOROUGH(v,
                     !is_marked(v, image, JOINED_IMAGE, DecorationWeightTextureQCOM) &&
                         !is_marked(v, image, JOINED_IMAGE, DecorationBlockMatchTextureQCOM),
                     "%s is marked for image processing, so %s cannot use it", name_of(v, image), op_name(v));
}

void check_image_processing(Validator *v) {
    enum { TARGET = 0, REFERENCE = 2, WEIGHTS = 2 };
    switch (v->inst->op) {
    case OpImageSampleWeightedQCOM: require_marked(v, WEIGHTS, JOINED_IMAGE, DecorationWeightTextureQCOM); break;
    case OpImageBlockMatchWindowSSDQCOM:
    case OpImageBlockMatchWindowSADQCOM:
        require_marked(v, TARGET, JOINED_SAMPLER, DecorationBlockMatchSamplerQCOM);
        require_marked(v, REFERENCE, JOINED_SAMPLER, DecorationBlockMatchSamplerQCOM);
        FALLTHROUGH;
    case OpImageBlockMatchSSDQCOM:
    case OpImageBlockMatchSADQCOM:
    case OpImageBlockMatchGatherSSDQCOM:
    case OpImageBlockMatchGatherSADQCOM:
        require_marked(v, TARGET, JOINED_IMAGE, DecorationBlockMatchTextureQCOM);
        require_marked(v, REFERENCE, JOINED_IMAGE, DecorationBlockMatchTextureQCOM);
        break;
    default: break;
    }
}
