// Image types, and the instructions that join, split and point into images.
#include "validate/images.h"

static void check_texel_type(Validator *v, const Type *texel) {
    REQUIRE(v, is(texel, NumberScalar | ShapeVoid), "the sampled type must be void or a number");
    if (is_sized(texel, IntScalar, 64)) require_capability(v, CapabilityInt64ImageEXT, "an image of 64-bit integers");
    bool is_half = is_sized(texel, FloatScalar, 16) && has(v, CapabilityFloat16ImageAMD);
    REQUIRE_VULKAN(v, "OpTypeImage-04656", texel->width == 32 || is_sized(texel, IntScalar, 64) || is_half,
                   "the sampled type must be a 32-bit number or a 64-bit integer");
    REQUIRE(v, !v->is_opencl || is(texel, ShapeVoid), "in OpenCL, the sampled type must be void");
}

static void check_vulkan_format(Validator *v, const ImageType *image) {
    ImageFormat format = image->format;
    if (format == ImageFormatUnknown) return;
    bool is_float = format <= ImageFormatR8Snorm, is_wide = format >= ImageFormatR64ui;
    REQUIRE_VULKAN(v, "Image-04965",
                   is(image->texel, FloatScalar) == is_float && (image->texel->width == 64) == is_wide,
                   "the format %s does not go with the sampled type %s",
                   grammar_enumerant_name(KindImageFormat, format), type_name(v, image->texel));
}

static void check_image_environment(Validator *v, const ImageType *image) {
    if (v->is_opencl) {
        REQUIRE(v, !image->is_arrayed || image->dim <= Dim2D, "in OpenCL, only 1D and 2D images may be arrayed");
        REQUIRE(v, !image->is_multisampled, "in OpenCL, an image cannot be multisampled");
        REQUIRE(v, image->sampled == SAMPLED_UNKNOWN, "in OpenCL, Sampled must be 0");
        REQUIRE(v, v->inst->count > IMAGE_ACCESS, "in OpenCL, an image needs an access qualifier");
    }
    REQUIRE_VULKAN(v, "OpTypeImage-04657", image->sampled != SAMPLED_UNKNOWN, "Sampled must be 1 or 2");
    REQUIRE_VULKAN(v, "OpTypeImage-06214", image->dim != DimSubpassData || !image->is_arrayed,
                   "a SubpassData image cannot be arrayed");
    REQUIRE_VULKAN(v, "OpTypeImage-09638", image->dim != DimRect, "Vulkan has no Rect images");
    check_vulkan_format(v, image);
}

void check_image_type(Validator *v) {
    const Type *type = as_type(v, v->inst->id);
    if (type->op == OpTypeSampledImage) {
        REQUIRE(v, type->element->op == OpTypeImage, "%s is not an image type", name_of(v, operand(v, TYPE_ELEMENT)));
        ImageType image = image_type(type);
        REQUIRE_RULE(v, "OpTypeSampledImage-06671", image.sampled != SAMPLED_STORAGE,
                     "a storage image cannot be sampled");
        REQUIRE_THOROUGH(v, image.dim != DimBuffer || !is_since(v, SPIRV_1_6),
                         "from SPIR-V 1.6, a Buffer image cannot be sampled");
        return;
    }
    ImageType image = image_type(type);
    check_texel_type(v, image.texel);
    REQUIRE(v, image.depth <= 2 && image.sampled <= 2, "Depth and Sampled must each be 0, 1 or 2");
    REQUIRE(v, operand(v, IMAGE_ARRAYED) <= 1 && operand(v, IMAGE_MULTISAMPLED) <= 1,
            "Arrayed and MS must each be 0 or 1");
    if (image.dim == DimSubpassData || image.dim == DimTileImageDataEXT) {
        REQUIRE_RULE(v, "OpTypeImage-06214", image.sampled == SAMPLED_STORAGE, "a %s image must have Sampled 2",
                     dim_name(image.dim));
        REQUIRE(v, image.format == ImageFormatUnknown, "a %s image must have the format Unknown", dim_name(image.dim));
        REQUIRE(v, image.dim == DimSubpassData || (!image.depth && !image.is_arrayed && !is(image.texel, ShapeVoid)),
                "a tile image must have a sampled type, Depth 0 and Arrayed 0");
    } else if (image.is_multisampled && image.sampled == SAMPLED_STORAGE) {
        require_capability(v, CapabilityStorageImageMultisample, "a multisampled storage image");
    }
    check_image_environment(v, &image);
}

void check_sampled_image(Validator *v) {
    const Type *wanted = result_type(v)->element, *given = operand_type(v, JOINED_IMAGE);
    for (uint32_t i = IMAGE_SAMPLED_TYPE; i < MIN(inst_of(v, wanted->id)->count, inst_of(v, given->id)->count); i++) {
        if (i != IMAGE_DEPTH && wanted->operands[i] != given->operands[i])
            refuse_type(v, operand(v, JOINED_IMAGE), wanted, "the image");
    }
}

void check_texel_pointer(Validator *v) {
    bool is_untyped = v->inst->op == OpUntypedImageTexelPointerEXT;
    enum { TEXEL_IMAGE, TEXEL_COORDINATE, TEXEL_SAMPLE };
    const Type *result = expect_result(v, Pointer),
               *pointer = expect(v, TEXEL_IMAGE + is_untyped, Pointer, "the image");
    const Type *type = is_untyped ? as_type(v, operand(v, UNTYPED_POINTEE)) : pointer->element;
    REQUIRE(v, result->storage == StorageClassImage, "the result must point to Image");
    REQUIRE(v, type->op == OpTypeImage, "the image must be given as a pointer to an image");
    ImageType image = image_type(type);
    bool is_packed = is_sized(result->element, ShapeFloat | ShapeVector, 16) && has(v, CapabilityAtomicFloat16VectorNV);
    REQUIRE(v, result->op != OpTypePointer || result->element == image.texel || is_packed,
            "the result must point to the image's sampled type, %s", type_name(v, image.texel));
    REQUIRE(v, image.dim != DimSubpassData && image.dim != DimTileImageDataEXT, "nothing can point into a %s image",
            dim_name(image.dim));
    REQUIRE(v, !image.is_arrayed || IS_ONE_OF(image.dim, Dim1D, Dim2D, DimCube), "a %s image cannot be arrayed",
            dim_name(image.dim));
    uint32_t size = plane_size(image.dim) + (image.is_arrayed && image.dim != DimCube);
    REQUIRE(v, expect(v, TEXEL_COORDINATE + is_untyped, Ints, "the coordinate")->count == size,
            "the coordinate must have %u components", size);
    expect(v, TEXEL_SAMPLE + is_untyped, Int, "the sample");
    uint64_t sample = 0;
    REQUIRE(v, image.is_multisampled || (known_integer(v, operand(v, TEXEL_SAMPLE + is_untyped), &sample) && !sample),
            "the sample must be the constant 0, as the image is not multisampled");
    bool is_atomic = is_packed || IS_ONE_OF(image.format, ImageFormatR64i, ImageFormatR64ui, ImageFormatR32f,
                                            ImageFormatR32i, ImageFormatR32ui);
    REQUIRE_VULKAN(v, "OpUntypedImageTexelPointerEXT-11416", is_atomic || !is_untyped,
                   "the image's format must be R32f, R32i, R32ui, R64i or R64ui");
    REQUIRE_VULKAN(v, "OpImageTexelPointer-04658", is_atomic,
                   "the image's format must be R32f, R32i, R32ui, R64i or R64ui");
}
