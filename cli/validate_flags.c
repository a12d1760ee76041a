// The flags that say which modules are valid, for every command that validates.

#include "flags.h"

const char validate_flags_help[] =
    "\nValidation:\n"
    "  --target-env ENV                  vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, spv1.0 to spv1.6,\n"
    "                                    opencl1.2 to opencl2.2[embedded], opengl4.0 to 4.3, opengl4.5\n"
    "  --relax-block-layout              allow VK_KHR_relaxed_block_layout (the default from vulkan1.1)\n"
    "  --uniform-buffer-standard-layout  allow std430 in uniform buffers\n"
    "  --scalar-block-layout             allow scalar alignment in buffers\n"
    "  --workgroup-scalar-block-layout   allow it in Workgroup blocks\n"
    "  --skip-block-layout               do not check the layout of blocks\n"
    "  --relax-struct-store              allow a store between struct types that are laid out alike\n"
    "  --relax-logical-pointer           allow variables that hold pointers, and returning pointers\n"
    "  --allow-localsizeid               allow LocalSizeId before vulkan1.3\n"
    "  --allow-offset-texture-operand    allow the Offset image operand on any instruction\n"
    "  --allow-vulkan-32-bit-bitwise     allow bit-field instructions of other widths than 32\n"
    "  --before-hlsl-legalization        allow what --legalize-hlsl mends\n"
    "  --KIND-descriptor-layout SIZE:ALIGNMENT\n"
    "                                    of a buffer, image, sampler or tensor in a descriptor heap\n"
    "  --max-LIMIT N                     id-bound, struct-members, struct-depth, local-variables,\n"
    "                                    global-variables, switch-branches, function-args,\n"
    "                                    control-flow-nesting-depth, access-chain-indexes\n";

static const FlagBit flags[] = {
    {"--relax-logical-pointer", SMELT_VALIDATE_RELAX_LOGICAL_POINTER},
    {"--relax-block-layout", SMELT_VALIDATE_RELAX_BLOCK_LAYOUT},
    {"--uniform-buffer-standard-layout", SMELT_VALIDATE_UNIFORM_BUFFER_STANDARD_LAYOUT},
    {"--scalar-block-layout", SMELT_VALIDATE_SCALAR_BLOCK_LAYOUT},
    {"--workgroup-scalar-block-layout", SMELT_VALIDATE_WORKGROUP_SCALAR_BLOCK_LAYOUT},
    {"--skip-block-layout", SMELT_VALIDATE_SKIP_BLOCK_LAYOUT},
    {"--relax-struct-store", SMELT_VALIDATE_RELAX_STRUCT_STORE},
    {"--allow-localsizeid", SMELT_VALIDATE_ALLOW_LOCALSIZEID},
    {"--allow-offset-texture-operand", SMELT_VALIDATE_ALLOW_OFFSET_TEXTURE_OPERAND},
    {"--allow-vulkan-32-bit-bitwise", SMELT_VALIDATE_ALLOW_VULKAN_32_BIT_BITWISE},
    {"--before-hlsl-legalization", SMELT_VALIDATE_BEFORE_HLSL_LEGALIZATION},
};

static bool take_descriptor_layout(Cli *cli, const char *name, smelt_descriptor_layout *layout) {
    const char *text;
    if (!take_value(cli, name, &text)) return false;
    char size[16] = "";
    size_t length = strcspn(text, ":");
    if (text[length] && length < sizeof size) {
        memcpy(size, text, length);
        *layout = (smelt_descriptor_layout){parse_number(cli, name, size), parse_number(cli, name, text + length + 1)};
    }
    if (!size[0] || !layout->size || !layout->alignment)
        usage_error(cli, "%s needs SIZE:ALIGNMENT, both above 0", name);
    return true;
}

bool take_validate_flag(Cli *cli, smelt_validate_options *options) {
    return take_value(cli, "--target-env", &options->target_env) ||
           take_flag_bit(cli, flags, COUNT_OF(flags), &options->flags) ||
           take_descriptor_layout(cli, "--buffer-descriptor-layout", &options->buffer_descriptor) ||
           take_descriptor_layout(cli, "--image-descriptor-layout", &options->image_descriptor) ||
           take_descriptor_layout(cli, "--sampler-descriptor-layout", &options->sampler_descriptor) ||
           take_descriptor_layout(cli, "--tensor-descriptor-layout", &options->tensor_descriptor) ||
           take_limit(cli, "--max-id-bound", &options->max_id_bound) ||
           take_limit(cli, "--max-struct-members", &options->max_struct_members) ||
           take_limit(cli, "--max-struct-depth", &options->max_struct_depth) ||
           take_limit(cli, "--max-local-variables", &options->max_local_variables) ||
           take_limit(cli, "--max-global-variables", &options->max_global_variables) ||
           take_limit(cli, "--max-switch-branches", &options->max_switch_branches) ||
           take_limit(cli, "--max-function-args", &options->max_function_args) ||
           take_limit(cli, "--max-control-flow-nesting-depth", &options->max_control_flow_nesting_depth) ||
           take_limit(cli, "--max-access-chain-indexes", &options->max_access_chain_indexes);
}
