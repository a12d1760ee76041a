// Turns a scene's items into buffers, images and descriptors.
#include <string.h>

#include "runner.h"

static const VkImageUsageFlags image_usages[SCENE_KIND_COUNT] = {
    [SceneSampledImage] = VK_IMAGE_USAGE_SAMPLED_BIT,    [SceneCombinedImage] = VK_IMAGE_USAGE_SAMPLED_BIT,
    [SceneStorageImage] = VK_IMAGE_USAGE_STORAGE_BIT,    [SceneInputAttachment] = VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
    [SceneColour] = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, [SceneDepth] = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
};

static VkImageSubresourceRange whole_image(const SceneItem *item) {
    return (VkImageSubresourceRange){item->is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0,
                                     item->levels, 0, item->layers};
}

static VkBufferImageCopy level_copy(const SceneItem *item, uint32_t level) {
    return (VkBufferImageCopy){
        .bufferOffset = scene_level_offset(item, level),
        .imageSubresource = {whole_image(item).aspectMask, level, 0, item->layers},
        .imageExtent = {scene_level_extent(item->width, level), scene_level_extent(item->height, level),
                        scene_level_extent(item->depth, level)},
    };
}

static void create_buffer(Gpu *gpu, const SceneItem *item, Resource *resource) {
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = item->size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                        VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    CREATE(gpu, Buffer, &info, &resource->buffer);
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(gpu->device, resource->buffer, &requirements);
    VkDeviceMemory memory =
        allocate(gpu, requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory, gpu->device, resource->buffer, memory, 0);
    CHECK(vkMapMemory, gpu->device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&resource->mapped);
    memcpy(resource->mapped, item->data, item->size);
}

static void create_image(Gpu *gpu, const SceneItem *item, Resource *resource) {
    static const struct {
        VkImageType image;
        VkImageViewType views[2]; // plain, arrayed
    } types[] = {
        [Scene1d] = {VK_IMAGE_TYPE_1D, {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY}},
        [Scene2d] = {VK_IMAGE_TYPE_2D, {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY}},
        [Scene3d] = {VK_IMAGE_TYPE_3D, {VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D}},
        [SceneCube] = {VK_IMAGE_TYPE_2D, {VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY}},
    };
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .flags = item->dim == SceneCube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                              .imageType = types[item->dim].image,
                              .format = item_format(item),
                              .extent = {item->width, item->height, item->depth},
                              .mipLevels = item->levels,
                              .arrayLayers = item->layers,
                              .samples = item->samples,
                              .usage = image_usages[item->kind] | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImageFormatProperties properties;
    CHECK(vkGetPhysicalDeviceImageFormatProperties, gpu->physical, info.format, info.imageType, info.tiling, info.usage,
          info.flags, &properties);
    CREATE(gpu, Image, &info, &resource->image);
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(gpu->device, resource->image, &requirements);
    CHECK(vkBindImageMemory, gpu->device, resource->image,
          allocate(gpu, requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0);
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = resource->image,
                                  .viewType = types[item->dim].views[item->is_arrayed],
                                  .format = info.format,
                                  .subresourceRange = whole_image(item)};
    CREATE(gpu, ImageView, &view, &resource->view);
}

// Nothing can be copied into a multisampled image, which is why a scene gives it one value.
static void clear_image(Gpu *gpu, const SceneItem *item, VkImage image) {
    VkImageSubresourceRange range = whole_image(item);
    VkClearValue value = {0};
    memcpy(&value, item->data, scene_texel_size(item));
    if (item->is_depth)
        vkCmdClearDepthStencilImage(gpu->commands, image, VK_IMAGE_LAYOUT_GENERAL, &value.depthStencil, 1, &range);
    else vkCmdClearColorImage(gpu->commands, image, VK_IMAGE_LAYOUT_GENERAL, &value.color, 1, &range);
}

static void upload_image(Gpu *gpu, const SceneItem *item, const Resource *resource) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .image = resource->image,
                                    .subresourceRange = whole_image(item)};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL,
                         0, NULL, 1, &barrier);
    if (item->samples > 1) {
        clear_image(gpu, item, resource->image);
        return;
    }
    for (uint32_t level = 0; level < item->levels; level++) {
        VkBufferImageCopy copy = level_copy(item, level);
        vkCmdCopyBufferToImage(gpu->commands, resource->buffer, resource->image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    }
}

Resource create_resource(Gpu *gpu, const SceneItem *item) {
    Resource resource = {0};
    if (item->size > 0) create_buffer(gpu, item, &resource);
    if (image_usages[item->kind]) {
        create_image(gpu, item, &resource);
        upload_image(gpu, item, &resource);
    }
    return resource;
}

void download_resource(Gpu *gpu, const SceneItem *item, const Resource *resource) {
    if (!resource->image) return;
    VkBufferImageCopy copy = level_copy(item, 0);
    vkCmdCopyImageToBuffer(gpu->commands, resource->image, VK_IMAGE_LAYOUT_GENERAL, resource->buffer, 1, &copy);
}

static VkSampler create_sampler(Gpu *gpu, const SceneItem *item) {
    VkFilter filter = item->is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    VkSamplerAddressMode mode = item->repeats ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = filter,
                                .minFilter = filter,
                                .mipmapMode =
                                    item->is_linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                .addressModeU = mode,
                                .addressModeV = mode,
                                .addressModeW = mode,
                                .compareEnable = item->compares,
                                .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                                .maxLod = VK_LOD_CLAMP_NONE};
    VkSampler sampler;
    CREATE(gpu, Sampler, &info, &sampler);
    return sampler;
}

// Vulkan reads only the member that the descriptor's type calls for.
void write_descriptor(Gpu *gpu, const SceneItem *item, const Resource *resource, VkDescriptorSet set) {
    VkDescriptorBufferInfo buffer = {resource->buffer, 0, VK_WHOLE_SIZE};
    VkDescriptorImageInfo image = {VK_NULL_HANDLE, resource->view, VK_IMAGE_LAYOUT_GENERAL};
    VkBufferView texels = VK_NULL_HANDLE;
    if (item->kind == SceneSampler || item->kind == SceneCombinedImage) image.sampler = create_sampler(gpu, item);
    if (item->kind == SceneUniformTexels || item->kind == SceneStorageTexels) {
        VkBufferViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                       .buffer = resource->buffer,
                                       .format = item_format(item),
                                       .range = VK_WHOLE_SIZE};
        CREATE(gpu, BufferView, &view, &texels);
    }
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = item->binding,
                                  .dstArrayElement = item->element,
                                  .descriptorCount = 1,
                                  .descriptorType = descriptor_type(item),
                                  .pImageInfo = &image,
                                  .pBufferInfo = &buffer,
                                  .pTexelBufferView = &texels};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}
