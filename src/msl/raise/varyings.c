// A stage's struct holds only scalars and vectors, so arrays, matrices and structs are spread over its fields.
#include "msl/raise/entry.h"

enum { LANES = 4 }; // of a location

typedef struct Spreader {
    Frame *frame;
    Stage *stage;
    Id variable;
    uint32_t location;                 // of the next leaf
    uint32_t path[MAX_TYPE_DEPTH + 2]; // and then into a matrix and its column
} Spreader;

static const char *part_name(Arena *arena, const char *whole, const char *member, uint32_t index) {
    if (!whole || !*whole) return member;
    return member && *member ? arena_format(arena, "%s_%s", whole, member) : arena_format(arena, "%s_%u", whole, index);
}

static void spread(Spreader *spreader, Id type_id, Traits traits, uint32_t depth) {
    Msl *msl = spreader->frame->msl;
    const Inst *type = ir_get(msl->module, type_id);
    if (traits.location != UNDECORATED) spreader->location = traits.location;
    if (traits.built_in != UNDECORATED || (!is_aggregate(type) && type->op != OpTypeMatrix)) {
        if (traits.built_in == UNDECORATED && spreader->location != UNDECORATED) traits.location = spreader->location++;
        const uint32_t *path = arena_copy(msl->arena, spreader->path, depth * sizeof *path);
        VEC_PUSH(msl->arena, &spreader->stage->leaves, (Leaf){spreader->variable, type_id, path, depth, traits});
        return;
    }
    if (type->op == OpTypeRuntimeArray)
        refuse(msl, ir_get(msl->module, spreader->variable), "an input or output cannot hold an array with no length");
    const Traits *members = type->op == OpTypeStruct ? member_traits(msl->arena, msl->module, type) : NULL;
    for (uint32_t i = 0; i < type_part_count(msl->module, type_id); i++) {
        if (spreader->stage->leaves.count >= MAX_LEAVES || i >= MAX_LEAVES) {
            refuse(msl, ir_get(msl->module, spreader->variable),
                   "a stage has more than the limit of %d inputs or outputs", MAX_LEAVES);
            job_stop_on_error(msl->module->job);
        }
        Traits part = members ? members[i] : traits;
        if (!members) part.location = UNDECORATED;
        part.flags |= traits.flags;
        part.name = part_name(msl->arena, traits.name, members ? part.name : NULL, i);
        spreader->path[depth] = i;
        spread(spreader, type_part(msl->module, type_id, i), part, depth + 1);
    }
}

void stage_add_leaves(Frame *frame, Stage *stage, Id variable) {
    Spreader spreader = {frame, stage, variable, UNDECORATED};
    uint32_t first = stage->leaves.count;
    spread(&spreader, pointee_of(frame->msl->module, variable), traits_of(frame->msl->module, variable), 0);
    // An empty struct has nothing to pass, but its uses need a variable all the same.
    if (stage->leaves.count == first && frame_uses(frame, variable)) frame_localize(frame, variable);
}

uint32_t stage_add_field(Msl *msl, Stage *stage, Id type, Field field) {
    VEC_PUSH(msl->arena, &stage->types, type);
    VEC_PUSH(msl->arena, &stage->fields, field);
    return stage->fields.count - 1;
}

static const char *interpolation(const Module *module, const Leaf *leaf) {
    uint32_t flags = leaf->traits.flags;
    if (flags & TRAIT_FLAT || type_is_integer(module, leaf->type)) return ", flat";
    if (flags & TRAIT_NO_PERSPECTIVE) {
        return flags & TRAIT_SAMPLE     ? ", sample_no_perspective"
               : flags & TRAIT_CENTROID ? ", centroid_no_perspective"
                                        : ", center_no_perspective";
    }
    return flags & TRAIT_SAMPLE ? ", sample_perspective" : flags & TRAIT_CENTROID ? ", centroid_perspective" : "";
}

// Attributes and colors are whole locations, so leaves that share one share a field.
static void place_in_location(Msl *msl, Stage *stage, Leaf *leaf, const char *attribute) {
    Module *module = msl->module;
    leaf->lane = leaf->traits.component == UNDECORATED ? 0 : leaf->traits.component;
    uint32_t end = leaf->lane + type_components(module, leaf->type);
    if (leaf->lane >= LANES || end > LANES) {
        refuse(msl, ir_get(module, leaf->variable), "the components of this variable run past its location");
        job_stop_on_error(module->job);
    }
    for (leaf->field = 0; leaf->field < stage->fields.count; leaf->field++) {
        if (strcmp(stage->fields.data[leaf->field].attribute, attribute) == 0) break;
    }
    if (leaf->field == stage->fields.count)
        stage_add_field(msl, stage, leaf->type, (Field){leaf->traits.name, attribute});
    else stage->fields.data[leaf->field].is_shared = true;
    Id *type = &stage->types.data[leaf->field];
    *type = type_vector(module, type_scalar(module, *type)->id, MAX(end, type_components(module, *type)));
}

static void check_varying(Msl *msl, const Leaf *leaf) {
    const Inst *variable = ir_get(msl->module, leaf->variable);
    uint32_t width = type_width(msl->module, leaf->type);
    if (leaf->traits.location == UNDECORATED)
        refuse(msl, variable, "an input or output needs a Location to be translated to Metal");
    else if (width == 0 || width == 64)
        refuse(msl, variable, "Metal's inputs and outputs are numbers of at most 32 bits");
    else if (leaf->traits.flags & TRAIT_PER_VERTEX)
        refuse(msl, variable, "per-vertex fragment inputs are not translated to Metal");
}

static void check_slot(Msl *msl, const Leaf *leaf, const char *what, uint32_t limit) {
    if (leaf->traits.location < limit) return;
    refuse(msl, ir_get(msl->module, leaf->variable), "the location %u is past Metal's limit of %u %s",
           leaf->traits.location, limit, what);
}

static void check_is_free(Msl *msl, const Stage *stage, const Leaf *leaf, Text *attribute) {
    FOR_EACH_ITEM(Field, field, stage->fields) {
        if (strncmp(field->attribute, text_string(attribute), attribute->length) != 0) continue;
        refuse(msl, ir_get(msl->module, leaf->variable), "another variable has the location %u too",
               leaf->traits.location);
    }
}

static void add_blend_source(Msl *msl, const Leaf *leaf, Text *attribute) {
    if (leaf->traits.location != 0 || leaf->traits.index != 1) {
        refuse(msl, ir_get(msl->module, leaf->variable), "Metal has a second blend source only at location 0, index 1");
    }
    text_add(attribute, ", index(1)");
}

void stage_place_varying(Frame *frame, Stage *stage, Leaf *leaf) {
    enum { MAX_ATTRIBUTES = 31, MAX_COLORS = 8 };
    Msl *msl = frame->msl;
    const Traits *traits = &leaf->traits;
    bool is_input = storage_of(msl->module, leaf->variable) == StorageClassInput,
         is_vertex = frame->entry->stage == ExecutionModelVertex;
    if (frame->entry->stage == ExecutionModelGLCompute)
        refuse(msl, ir_get(msl->module, leaf->variable), "a compute shader has only built-in inputs, and no outputs");
    check_varying(msl, leaf);
    if (!traits->name || !*traits->name) leaf->traits.name = arena_format(msl->arena, "location_%u", traits->location);
    Text text = {.arena = msl->arena};
    text_add(&text, is_input != is_vertex ? "user(locn" : is_input ? "attribute(" : "color(");
    text_unsigned(&text, traits->location);
    if (is_input != is_vertex && traits->component != UNDECORATED && traits->component)
        text_format(&text, "_%u", traits->component);
    text_char(&text, ')');
    if (is_input == is_vertex) {
        if (traits->location != UNDECORATED)
            check_slot(msl, leaf, is_input ? "attributes" : "color attachments",
                       is_input ? MAX_ATTRIBUTES : MAX_COLORS);
        if (traits->index != UNDECORATED && traits->index) add_blend_source(msl, leaf, &text);
        place_in_location(msl, stage, leaf, text_string(&text));
        return;
    }
    if (traits->location != UNDECORATED) check_is_free(msl, stage, leaf, &text);
    if (!is_input && traits->flags & TRAIT_INVARIANT) msl->forbids_contraction = true; // Metal marks only a position
    Id interpolant = leaf_interpolant(frame, leaf),
       type = interpolant ? pointee_of(msl->module, interpolant) : leaf->type;
    if (is_input && !interpolant) text_add(&text, interpolation(msl->module, leaf));
    leaf->field = stage_add_field(msl, stage, type, (Field){traits->name, text_string(&text)});
}

void stage_add_clip_varyings(Frame *frame, Stage *stage, Leaf array) {
    enum { MAX_CLIP_DISTANCES = 8 };
    Msl *msl = frame->msl;
    if (!check_built_in_type(msl, &array, type_float(msl->module, 32))) return;
    uint32_t count = type_part_count(msl->module, array.type);
    if (count > MAX_CLIP_DISTANCES)
        refuse(msl, ir_get(msl->module, array.variable), "Metal has at most %d clip distances", MAX_CLIP_DISTANCES);
    for (uint32_t i = 0; i < MIN(count, MAX_CLIP_DISTANCES); i++) {
        uint32_t *path = NEW_UNSET(msl->arena, uint32_t, array.depth + 1);
        memcpy(path, array.path, array.depth * sizeof *path);
        path[array.depth] = i;
        Leaf leaf = {array.variable, type_part(msl->module, array.type, 0), path, array.depth + 1, array.traits};
        Field field = {arena_format(msl->arena, "clip_distance_%u", i), arena_format(msl->arena, "user(clip%u)", i)};
        leaf.field = stage_add_field(msl, stage, leaf.type, field);
        VEC_PUSH(msl->arena, &stage->leaves, leaf);
    }
}

Id stage_type(Frame *frame, const Stage *stage, const char *suffix) {
    Text name = {.arena = frame->msl->arena};
    text_add(&name, frame->entry->name);
    text_add(&name, suffix);
    Shape shape = {.spelling = text_string(&name), .fields = stage->fields.data};
    return new_shaped_type(frame->msl, OpTypeStruct, stage->types.data, stage->types.count, shape);
}

bool leaf_is_direct(const Stage *stage, const Leaf *leaf) {
    if (leaf->depth || leaf->field == NO_FIELD) return false;
    const Field *field = &stage->fields.data[leaf->field];
    return stage->types.data[leaf->field] == leaf->type && !field->is_c_array && !field->is_shared;
}

Id build_leaf_pointer(Builder *builder, Id root, const Leaf *leaf) {
    for (uint32_t i = 0; i < leaf->depth; i++) root = build_member(builder, root, leaf->path[i]);
    return root;
}
