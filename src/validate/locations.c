// Vulkan's "Shader Input and Output Interfaces": locations, components and interpolation.
#include "validate/entries.h"

// No device has this many locations, and the limit bounds the work.
enum { MOST_LOCATIONS = 4096, SLOT_COMPONENTS = 4, ABSENT = -1 };

typedef struct Slots {
    uint64_t taken[MOST_LOCATIONS * SLOT_COMPONENTS / 64];
} Slots;

typedef struct Interface {
    const Entry *entry;
    Slots *spaces[2][3]; // by whether it is an output, and whether it is plain, Patch or of Index 1
    Map tile_locations;
} Interface;

typedef struct Place {
    int64_t location;
    uint32_t component;
} Place;

bool is_arrayed_interface(const Validator *v, const Entry *entry, const Inst *variable) {
    bool is_output = as_type(v, variable->type)->storage == StorageClassOutput;
    switch (entry->stage) {
    case StageControl: return !is_decorated(v, variable->id, DecorationPatch);
    case StageEvaluation: return !is_output && !is_decorated(v, variable->id, DecorationPatch);
    case StageGeometry: return !is_output;
    case StageFragment: return !is_output && is_decorated(v, variable->id, DecorationPerVertexKHR);
    case StageMeshNV:
    case StageMeshEXT: return is_output && !is_decorated(v, variable->id, DecorationPerTaskNV);
    default: return false;
    }
}

static void take_components(Validator *v, Slots *slots, uint64_t first, uint32_t count) {
    bool is_output = operand(v, VARIABLE_STORAGE) == StorageClassOutput;
    for (uint64_t i = first; i < first + count && i < MOST_LOCATIONS * SLOT_COMPONENTS; i++) {
        if (slots->taken[i / 64] >> (i % 64) & 1) {
            refuse_by(v, is_output ? "StandaloneSpirv-OpEntryPoint-08722" : "StandaloneSpirv-OpEntryPoint-08721", NULL,
                      "another %s already has component %u of location %u", is_output ? "output" : "input",
                      (unsigned)(i % SLOT_COMPONENTS), (unsigned)(i / SLOT_COMPONENTS));
        }
        slots->taken[i / 64] |= (uint64_t)1 << (i % 64);
    }
}

static void assign(Validator *v, Slots *slots, const Type *whole, Place place) {
    const Type *type = without_arrays(whole);
    if (is(type, ShapeStruct) && !type->count) return;
    REQUIRE(v, type->locations, "%s cannot be given a location", type_name(v, type));
    // A composite takes its locations whole.
    bool is_basic = is(type, BasicNumber);
    uint32_t components =
        is_basic ? type->count * (type->width == 64 ? 2 : 1) : MIN(type->locations, MOST_LOCATIONS) * SLOT_COMPONENTS;
    uint64_t end = MIN((uint64_t)place.location + whole->locations, MOST_LOCATIONS);
    for (uint64_t location = (uint64_t)place.location; location < end; location += type->locations) {
        take_components(v, slots, location * SLOT_COMPONENTS + (is_basic ? place.component : 0), components);
    }
}

static Place *member_places(Validator *v, const Type *block) {
    Place *places = NEW_UNSET(v->arena, Place, block->count);
    for (uint32_t i = 0; i < block->count; i++) places[i] = (Place){ABSENT, 0};
    FOR_EACH_ANNOTATION(note, v->module, inst_of(v, block->id)) {
        uint32_t member = annotation_member(note), value = annotation_value(note);
        if (member >= block->count) continue;
        if (annotation_is(note, DecorationLocation)) places[member].location = value;
        if (annotation_is(note, DecorationComponent)) places[member].component = value;
    }
    return places;
}

static Slots *slots_for(Validator *v, Interface *interface) {
    const uint32_t *index = ir_decoration(v->module, v->inst->id, DecorationIndex);
    bool is_patch = is_decorated(v, v->inst->id, DecorationPatch);
    uint32_t space = is_patch ? 1 : index && *index == 1 ? 2 : 0;
    Slots **slots = &interface->spaces[operand(v, VARIABLE_STORAGE) == StorageClassOutput][space];
    return *slots ? *slots : (*slots = NEW(v->arena, Slots));
}

static void assign_variable(Validator *v, Interface *interface, const Type *data) {
    const Inst *variable = v->inst;
    const uint32_t *location = ir_decoration(v->module, variable->id, DecorationLocation);
    const uint32_t *component = ir_decoration(v->module, variable->id, DecorationComponent);
    Slots *slots = slots_for(v, interface);
    if (is_arrayed_interface(v, interface->entry, variable)) data = without_array(data);
    if (location) {
        REQUIRE_VULKAN(v, "Location-04918", !(without_arrays(data)->marks & MarkLocation),
                       "the variable has a Location, so its members cannot");
        assign(v, slots, data, (Place){*location, component ? *component : 0});
        return;
    }
    REQUIRE_VULKAN(v, "Location-04916", is(data, ShapeStruct),
                   "an input or output that is not a built-in needs a Location");
    REQUIRE_VULKAN(v, "Location-04917", (data->marks & MarkBlock),
                   "a struct that is not a Block needs a Location on its variable");
    const Place *places = member_places(v, data);
    for (uint32_t i = 0; i < data->count; i++) {
        REQUIRE_VULKAN(v, "Location-04919", places[i].location != ABSENT,
                       "the variable has no Location, so member %u of %s needs one", i, type_name(v, data));
        assign(v, slots, member_type(v, data, i), places[i]);
    }
}

static void check_interpolation(Validator *v, Stages stage, const Type *data) {
    Id id = v->inst->id;
    bool is_input = operand(v, VARIABLE_STORAGE) == StorageClassInput,
         is_per_vertex = is_decorated(v, id, DecorationPerVertexKHR);
    bool is_flat = is_decorated(v, id, DecorationFlat);
    bool is_qualified = is_flat || is_decorated(v, id, DecorationNoPerspective) ||
                        is_decorated(v, id, DecorationSample) || is_decorated(v, id, DecorationCentroid);
    REQUIRE_VULKAN(v, "Flat-06201", !is_qualified || is_input || stage != StageFragment,
                   "a fragment output cannot be Flat, NoPerspective, Sample or Centroid");
    REQUIRE_VULKAN(v, "Flat-06202", !is_qualified || !is_input || stage != StageVertex,
                   "a vertex input cannot be Flat, NoPerspective, Sample or Centroid");
    REQUIRE_VULKAN(v, "PerVertexKHR-06777", !is_per_vertex || (is_input && stage == StageFragment),
                   "only a fragment input can be PerVertexKHR");
    REQUIRE_VULKAN(v, "Input-06778", !is_per_vertex || is(data, ShapeArrays), "a PerVertexKHR input must be an array");
    REQUIRE_VULKAN(v, "Flat-04744",
                   !is_input || stage != StageFragment || is_flat ||
                       !(is(data, BasicInt) || is_sized(data, BasicFloat, 64)),
                   "a fragment input of integers or doubles must be Flat");
    REQUIRE(v, (!is_input && stage == StageFragment) || !is_decorated(v, id, DecorationIndex),
            "only a fragment output can have an Index");
}

static void check_variable_location(Validator *v, const void *argument) {
    Interface *interface = (Interface *)argument;
    const Type *data = variable_data(v, v->inst);
    REQUIRE(v,
            interface->entry->stage != StageMeshEXT || operand(v, VARIABLE_STORAGE) == StorageClassInput ||
                is(data, ShapeArrays),
            "every output of a mesh shader must be an array");
    check_interpolation(v, interface->entry->stage, data);
    if (is_decorated(v, v->inst->id, DecorationBuiltIn) || (without_arrays(data)->marks & MarkBuiltIn)) {
        REQUIRE_VULKAN(v, "Location-04915",
                       !is_decorated(v, v->inst->id, DecorationLocation) &&
                           !is_decorated(v, v->inst->id, DecorationComponent),
                       "a built-in cannot have a Location or a Component");
        return;
    }
    if (interface->entry->stage & (StageVertex | StagesTessellation | StageGeometry | StageFragment))
        assign_variable(v, interface, data);
}

static void check_tile_location(Validator *v, const void *argument) {
    Interface *interface = (Interface *)argument;
    const uint32_t *location = ir_decoration(v->module, v->inst->id, DecorationLocation);
    const Type *data = variable_data(v, v->inst);
    for (uint32_t i = 0; location && i < MIN(MAX(data->count, 1), MOST_LOCATIONS); i++) {
        REQUIRE_VULKAN(v, "TileImageEXT-08723", !(*map_at(v->arena, &interface->tile_locations, *location + i))++,
                       "another tile image already has location %u", *location + i);
    }
}

void check_locations(Validator *v, const void *argument) {
    Interface interface = {.entry = argument};
    const Ids *variables = &interface.entry->variables;
    for (uint32_t i = 0; i < variables->count; i++) {
        StorageClass storage = type_of(v, variables->data[i])->storage;
        const Inst *variable = inst_of(v, variables->data[i]);
        if (storage == StorageClassTileImageEXT) run_check(v, variable, check_tile_location, &interface);
        if (storage == StorageClassInput || storage == StorageClassOutput)
            run_check(v, variable, check_variable_location, &interface);
    }
}
