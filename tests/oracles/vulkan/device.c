// Opens the driver's first device with all that it offers turned on, and keeps track of what is created on it.
#include <stdlib.h>
#include <string.h>

#include "runner.h"

void fail(const char *reason) {
    printf("error %s\n", reason);
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

void check(VkResult result, const char *call) {
    if (result != VK_SUCCESS) fail(call);
}

void own(Gpu *gpu, Destroy destroy, void *handle) {
    if (gpu->owned_count == COUNT(gpu->owned)) fail("too many objects");
    gpu->owned[gpu->owned_count].destroy = destroy;
    gpu->owned[gpu->owned_count++].handle = handle;
}

void release(Gpu *gpu, size_t owned_count) {
    while (gpu->owned_count > owned_count) {
        gpu->owned_count--;
        gpu->owned[gpu->owned_count].destroy(gpu->device, gpu->owned[gpu->owned_count].handle, NULL);
    }
}

static VkPhysicalDevice find_device(void) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    CHECK(vkCreateInstance, &info, NULL, &instance);
    VkPhysicalDevice physical;
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices, instance, &count, &physical);
    if (count == 0) fail("the driver has no device");
    return physical;
}

// The one is at odds with Vulkan 1.2's own feature, and the others need libraries that a driver may come without.
static bool is_wanted(const char *extension) {
    return strcmp(extension, VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME) != 0 && !strstr(extension, "VK_NV");
}

static void create_device(Gpu *gpu) {
    VkPhysicalDeviceRobustness2FeaturesEXT robustness = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
    VkPhysicalDeviceVulkan13Features features13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                   .pNext = &robustness};
    VkPhysicalDeviceVulkan12Features features12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                   .pNext = &features13};
    VkPhysicalDeviceVulkan11Features features11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                                   .pNext = &features12};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features11};
    vkGetPhysicalDeviceFeatures2(gpu->physical, &features);
    if (!features.features.robustBufferAccess) fail("the driver lacks robust buffer access");

    VkExtensionProperties extensions[512];
    const char *names[COUNT(extensions)];
    uint32_t count = COUNT(extensions), name_count = 0;
    CHECK(vkEnumerateDeviceExtensionProperties, gpu->physical, NULL, &count, extensions);
    for (uint32_t i = 0; i < count; i++) {
        if (is_wanted(extensions[i].extensionName)) names[name_count++] = extensions[i].extensionName;
    }

    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = name_count,
                               .ppEnabledExtensionNames = names};
    CHECK(vkCreateDevice, gpu->physical, &info, NULL, &gpu->device);
}

void open_gpu(Gpu *gpu) {
    gpu->physical = find_device();
    create_device(gpu);
    vkGetDeviceQueue(gpu->device, 0, 0, &gpu->queue);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    CREATE(gpu, CommandPool, &pool, &commands.commandPool);
    CHECK(vkAllocateCommandBuffers, gpu->device, &commands, &gpu->commands);
}

static uint32_t find_memory_type(const Gpu *gpu, uint32_t allowed, VkMemoryPropertyFlags needed) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; type++) {
        if (allowed >> type & 1 && (memory.memoryTypes[type].propertyFlags & needed) == needed) return type;
    }
    fail("the driver has no such memory");
}

VkDeviceMemory allocate(Gpu *gpu, VkMemoryRequirements requirements, VkMemoryPropertyFlags needed) {
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .pNext = &flags,
                                 .allocationSize = requirements.size,
                                 .memoryTypeIndex = find_memory_type(gpu, requirements.memoryTypeBits, needed)};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory, gpu->device, &info, NULL, &memory);
    own(gpu, (Destroy)vkFreeMemory, memory);
    return memory;
}

void begin_commands(Gpu *gpu) {
    CHECK(vkBeginCommandBuffer, gpu->commands,
          &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
}

void full_barrier(Gpu *gpu) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

void submit_commands(Gpu *gpu) {
    full_barrier(gpu);
    CHECK(vkEndCommandBuffer, gpu->commands);
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu->commands};
    VkFence fence;
    CREATE(gpu, Fence, &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, &fence);
    CHECK(vkQueueSubmit, gpu->queue, 1, &submit, fence);
    // A limit on CPU time does not end a shader that runs elsewhere.
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu->physical, &properties);
    uint64_t nanoseconds = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? UINT64_MAX : 20000000000;
    CHECK(vkWaitForFences, gpu->device, 1, &fence, true, nanoseconds);
}
