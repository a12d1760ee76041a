// The parts of the program that runs scenes on Vulkan. Any failure ends the program with a message.
#pragma once

#include <vulkan/vulkan.h>

#include "oracles/scene/scene.h"

// Limits of every lavapipe.
enum { MAX_SETS = 8, MAX_BINDINGS = 128, MAX_ATTRIBUTES = 32, MAX_COLOURS = 8, MAX_ATTACHMENTS = 17 };

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FOR_EACH_ITEM(item, scene) \
    for (SceneItem *item = (scene)->items; item < (scene)->items + (scene)->count; item++)

// device.c

typedef void (*Destroy)(VkDevice, void *, const VkAllocationCallbacks *);

typedef struct Gpu {
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandBuffer commands;
    struct {
        Destroy destroy;
        void *handle;
    } owned[1 << 12];
    size_t owned_count;
} Gpu;

_Noreturn void fail(const char *reason);
void check(VkResult result, const char *call);
#define CHECK(function, ...) check(function(__VA_ARGS__), #function)

// Creates a VkKIND, which lives until release() is called with an earlier owned_count.
#define CREATE(gpu, Kind, info, handle) \
    (CHECK(vkCreate##Kind, (gpu)->device, info, NULL, handle), own(gpu, (Destroy)vkDestroy##Kind, *(handle)))
void own(Gpu *gpu, Destroy destroy, void *handle);
void release(Gpu *gpu, size_t owned_count);

void open_gpu(Gpu *gpu);
VkDeviceMemory allocate(Gpu *gpu, VkMemoryRequirements requirements, VkMemoryPropertyFlags needed);
void begin_commands(Gpu *gpu);
void full_barrier(Gpu *gpu);
void submit_commands(Gpu *gpu);

// pipeline.c

typedef struct Code {
    uint32_t *words;
    size_t size;
} Code;

typedef struct Pipeline {
    VkPipeline pipeline;
    VkPipelineBindPoint bind_point;
    VkPipelineLayout layout;
    VkDescriptorSet sets[MAX_SETS];
    VkRenderPass pass;
} Pipeline;

static inline bool is_descriptor(const SceneItem *item) { return item->count > 0; }
static inline bool is_attachment(const SceneItem *item) {
    return item->kind == SceneColour || item->kind == SceneDepth || item->kind == SceneInputAttachment;
}
VkDescriptorType descriptor_type(const SceneItem *item);
VkFormat item_format(const SceneItem *item);
Pipeline create_pipeline(Gpu *gpu, const Scene *scene, Code shader, Code companion);

// resources.c

// What stands for one item. Each has a buffer that holds its data; an image is copied to and from it.
typedef struct Resource {
    VkBuffer buffer;
    uint8_t *mapped;
    VkImage image;
    VkImageView view;
} Resource;

// These record the copies that they need.
Resource create_resource(Gpu *gpu, const SceneItem *item);
void download_resource(Gpu *gpu, const SceneItem *item, const Resource *resource);
void write_descriptor(Gpu *gpu, const SceneItem *item, const Resource *resource, VkDescriptorSet set);
