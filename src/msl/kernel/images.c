// Makes a kernel's images such as a shader has. All the functions that take one have been inlined by now.
//
// An image's type does not say what its texels are, so its uses decide. Nor do those say whether integers are signed,
// so such a texture is unsigned, and the host says what format it stands for.
#include "kernel/builtins.h"
#include "msl/kernel/kernel.h"

enum { FORMAT_ORDER, FORMAT_TYPE }; // the members of cl_image_format

typedef struct Imager {
    Msl *msl;
    Module *module;
    Kernel *kernel;
    Map components; // the type of a texel's, by parameter
} Imager;

// An image parameter's scratch is its place among the arguments.
static Id build_format(Imager *imager, Builder *builder, Id image, uint32_t member) {
    Module *module = imager->module;
    Argument *argument = &imager->kernel->arguments.data[ir_get(module, image)->scratch];
    if (!argument->format) {
        Id type = type_pointer(module, StorageClassUniformConstant, type_vector(module, type_uint32(module), 2));
        Inst *parameter = ir_new_unset(module, OpFunctionParameter, type, 0);
        ir_insert_parameter(module, builder->block->function, 0, parameter);
        argument->format = parameter->id;
    }
    Id number = build_extract(builder, build_load(builder, argument->format), member);
    return BUILD(builder, OpISub, type_uint32(module), number,
                 constant_uint32(module, member == FORMAT_ORDER ? FIRST_CHANNEL_ORDER : FIRST_CHANNEL_TYPE));
}

// ---- Signed texels ----

// In each component of `type`: how many of 32 bits a signed channel lacks, or 0.
static Id build_missing_bits(Imager *imager, Builder *builder, Id image, Id type) {
    Module *module = imager->module;
    Id uint = type_uint32(module), format = build_format(imager, builder, image, FORMAT_TYPE),
       bits = constant_uint32(module, 0);
    for (uint32_t i = 0; i < 2; i++) {
        Id matches = BUILD(builder, OpIEqual, type_bool(module), format,
                           constant_uint32(module, ImageChannelDataTypeSignedInt8 + i));
        bits = BUILD(builder, OpSelect, uint, matches, constant_uint32(module, 32 - (8U << i)), bits);
    }
    uint32_t count = MIN(type_components(module, type), WIDEST_VECTOR);
    return count == 1 ? bits : build(builder, OpCompositeConstruct, type, (Id[]){bits, bits, bits, bits}, count);
}

static void extend_texel(Imager *imager, Inst *read, Id image) {
    Module *module = imager->module;
    Builder builder = builder_before(module, read);
    Inst *raw = ir_clone(module, read);
    ir_insert(module, builder.block, read->id, raw);
    Id missing = build_missing_bits(imager, &builder, image, read->type);
    ir_rewrite(module, read, OpShiftRightArithmetic,
               WORDS(BUILD(&builder, OpShiftLeftLogical, read->type, raw->id, missing), missing));
}

static void narrow_texel(Imager *imager, Inst *write, Id image) {
    Module *module = imager->module;
    Builder builder = builder_before(module, write);
    Id texel = write->operands[WRITE_TEXEL], type = ir_type_id(module, texel);
    Id missing = build_missing_bits(imager, &builder, image, type);
    Id high = BUILD(&builder, OpShiftRightLogical, type, constant_splat(module, type, INT32_MAX), missing);
    Id mask = BUILD(&builder, OpShiftRightLogical, type, constant_splat(module, type, UINT32_MAX), missing);
    texel = build_opencl(&builder, OpenclSClamp, type, WORDS(texel, BUILD(&builder, OpNot, type, high), high));
    write->operands[WRITE_TEXEL] = BUILD(&builder, OpBitwiseAnd, type, texel, mask);
}

// ---- Coordinates ----

static uint32_t count_axes(const Inst *image_type) {
    return image_type->operands[IMAGE_DIM] == Dim3D ? 3 : image_type->operands[IMAGE_DIM] == Dim2D ? 2 : 1;
}

// Metal counts in pixels only in plain 1D and 2D textures. Returns whether it gave the sampling a normalized sampler.
static bool normalize_sampler(Builder *builder, Inst *sampling, const Inst *image_type) {
    Module *module = builder->module;
    const Inst *pair = ir_operand(module, sampling, ACCESS_IMAGE), *sampler = ir_operand(module, pair, PAIR_SAMPLER);
    if (sampler->op != OpConstantSampler || sampler->operands[SAMPLER_IS_NORMALIZED] ||
        (count_axes(image_type) < 3 && !image_type->operands[IMAGE_ARRAYED]))
        return false;
    Id normalized = ir_intern(module, OpConstantSampler, sampler->type,
                              WORDS(sampler->operands[SAMPLER_ADDRESSING], true, sampler->operands[SAMPLER_FILTER]));
    sampling->operands[ACCESS_IMAGE] =
        BUILD(builder, OpSampledImage, pair->type, pair->operands[PAIR_IMAGE], normalized);
    return true;
}

// An integer names a texel, and so stands for its centre.
static void adapt_coordinate(Module *module, Inst *sampling, Id image) {
    Builder builder = builder_before(module, sampling);
    const Inst *image_type = ir_type_of(module, image);
    const Inst *sampler = ir_operand(module, ir_operand(module, sampling, ACCESS_IMAGE), PAIR_SAMPLER);
    Id real = type_float(module, 32), coordinate = sampling->operands[ACCESS_COORDINATE], parts[WIDEST_VECTOR] = {0};
    Id type = type_like(module, ir_type_id(module, coordinate), real);
    bool is_texel = type_is_integer(module, ir_type_id(module, coordinate)),
         divides = normalize_sampler(&builder, sampling, image_type);
    uint32_t axes = count_axes(image_type), count = MIN(type_components(module, type), WIDEST_VECTOR);
    if (!is_texel && !divides) return;
    if (type != ir_type_id(module, coordinate))
        coordinate = BUILD(&builder, is_texel ? OpConvertSToF : OpFConvert, type, coordinate);
    if (!divides && count == axes) {
        sampling->operands[ACCESS_COORDINATE] =
            BUILD(&builder, OpFAdd, type, coordinate, constant_real(module, type, 0.5));
        return;
    }
    Id size_type = type_vector(module, type_uint32(module), axes + image_type->operands[IMAGE_ARRAYED]);
    Id size = divides ? BUILD(&builder, OpImageQuerySize, size_type, image) : 0;
    bool is_nearest = is_texel || sampler->operands[SAMPLER_FILTER] == SamplerFilterModeNearest;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = build_extract(&builder, coordinate, i);
        if (i >= axes) continue;
        if (is_nearest && !is_texel) parts[i] = build_opencl(&builder, OpenclFloor, real, WORDS(parts[i]));
        if (is_nearest) parts[i] = BUILD(&builder, OpFAdd, real, parts[i], constant_real(module, real, 0.5));
        if (divides)
            parts[i] = BUILD(&builder, OpFDiv, real, parts[i],
                             BUILD(&builder, OpConvertUToF, real, build_extract(&builder, size, i)));
    }
    sampling->operands[ACCESS_COORDINATE] = build(&builder, OpCompositeConstruct, type, parts, count);
}

// ---- The whole ----

// Returns whether the texel is of integers.
static bool note_texel(Imager *imager, const Inst *inst, Id image, Id texel_type) {
    Module *module = imager->module;
    bool has_integers = type_is_integer(module, texel_type);
    Id *noted = map_at(imager->msl->arena, &imager->components, image);
    Id component = has_integers ? type_uint32(module) : type_float(module, 32);
    if (*noted && *noted != component)
        refuse(imager->msl, inst, "a texture in Metal holds floats or integers, and this image is used as both");
    if (has_integers && type_width(module, texel_type) != 32)
        refuse(imager->msl, inst, "an image's integers must have 32 bits");
    *noted = component;
    return has_integers;
}

static void adapt_instruction(Imager *imager, Inst *inst) {
    Module *module = imager->module;
    Id image = inst->operands[ACCESS_IMAGE];
    bool is_paired = ir_op(module, image) == OpSampledImage;
    while (ir_op(module, image) == OpSampledImage || ir_op(module, image) == OpImage)
        image = ir_get(module, image)->operands[PAIR_IMAGE];
    if (!imager->kernel || ir_op(module, image) != OpFunctionParameter ||
        (inst->op == OpImageSampleExplicitLod && !is_paired)) {
        refuse(imager->msl, inst, "an image that is chosen at run time or kept in memory is not translated to Metal");
        return;
    }
    Builder builder = builder_before(module, inst);
    if (inst->op == OpImageSampleExplicitLod) adapt_coordinate(module, inst, image);
    if (inst->op == OpImageQueryOrder || inst->op == OpImageQueryFormat) {
        Id number = build_format(imager, &builder, image, inst->op == OpImageQueryOrder ? FORMAT_ORDER : FORMAT_TYPE);
        ir_rewrite(module, inst, OpCopyObject, WORDS(build_resize(&builder, inst->type, number)));
    } else if (inst->op == OpImageWrite) {
        if (ir_type_of(module, image)->operands[IMAGE_DEPTH] == IMAGE_HAS_DEPTH)
            refuse(imager->msl, inst, "Metal cannot write a depth image");
        if (note_texel(imager, inst, image, ir_type_id(module, inst->operands[WRITE_TEXEL])))
            narrow_texel(imager, inst, image);
    } else if (inst->op == OpImageSampleExplicitLod || inst->op == OpImageRead) {
        if (note_texel(imager, inst, image, inst->type)) extend_texel(imager, inst, image);
    }
}

static void retype_image(Imager *imager, Argument *argument) {
    Module *module = imager->module;
    Inst *parameter = ir_get(module, argument->parameter);
    const Inst *old = ir_get(module, parameter->type);
    Id component = map_get(&imager->components, parameter->id);
    uint32_t operands[IMAGE_ACCESS];
    memcpy(operands, old->operands, sizeof operands);
    operands[IMAGE_SAMPLED_TYPE] = component ? component : type_float(module, 32);
    operands[IMAGE_SAMPLED] = old->count <= IMAGE_ACCESS || old->operands[IMAGE_ACCESS] == AccessQualifierReadOnly
                                  ? SAMPLED_TEXTURE
                                  : SAMPLED_STORAGE;
    parameter->type = ir_intern(module, OpTypeImage, 0, operands, COUNT_OF(operands));
    argument->reflected.has_integers = type_is_integer(module, operands[IMAGE_SAMPLED_TYPE]);
}

static void retype_view(Module *module, Inst *view) {
    const Inst *source = ir_type_of(module, view->operands[PAIR_IMAGE]);
    view->type = view->op == OpImage ? source->operands[TYPE_ELEMENT]
                                     : ir_intern(module, OpTypeSampledImage, 0, WORDS(source->id));
}

void adapt_images(Msl *msl) {
    Module *module = msl->module;
    FOR_EACH_FUNCTION(function, module) {
        Imager imager = {msl, module, kernel_of(msl, function->id)};
        uint32_t count = imager.kernel ? imager.kernel->arguments.count : 0;
        for (uint32_t i = 0; i < count; i++) ir_get(module, imager.kernel->arguments.data[i].parameter)->scratch = i;
        Ids views = {0};
        FOR_EACH_INST_IN(inst, module, function) {
            if (grammar_op(inst->op)->op_class != ClassImage) continue;
            Id made = module->id_count;
            adapt_instruction(&imager, inst);
            if (inst->op == OpSampledImage || inst->op == OpImage) VEC_PUSH(msl->arena, &views, inst->id);
            for (; made < module->id_count; made++) {
                if (ir_op(module, made) == OpSampledImage) VEC_PUSH(msl->arena, &views, made);
            }
        }
        for (uint32_t i = 0; i < count; i++) {
            Argument *argument = &imager.kernel->arguments.data[i];
            if (argument->reflected.kind == SMELT_MSL_ARGUMENT_TEXTURE) retype_image(&imager, argument);
        }
        FOR_EACH_ITEM(Id, view, views) retype_view(module, ir_get(module, *view));
    }
}
