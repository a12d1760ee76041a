// Merges equal declarations, by value numbering: two are equal if their opcodes, literals and decorations are, and
// their operands in turn.
//
// A recursive type uses a pointer before declaring it. So the first round takes all such pointers to be equal, and each
// further one goes by what the last found, until nothing changes (Simpson's optimistic value numbering).
#include "ir/types.h"
#include "link/link.h"

// Only a chain of this many forward pointers needs as many rounds. Then none is taken to equal another.
enum { MOST_ROUNDS = 64 };

typedef struct Numbering {
    Module *module;
    Arena *arena;
    Id *leaders;       // by id: the earliest equal declaration; 0 until it is met
    const Id *assumed; // the same, for what is used before it is met; NULL in the first round
    bool has_assumed;  // in this round
    Table table;       // of places in `keys`
    Words keys;        // for each: its length, its owner, and its words
    Words key, notes;  // of the declaration in hand
} Numbering;

enum { KEY_LENGTH, KEY_OWNER, KEY_WORDS };

static const Section merged_sections[] = {SectionCapabilities, SectionExtensions, SectionImports, SectionMemoryModel,
                                          SectionAddressMode,  SectionSources,    SectionGlobals};

static bool can_merge(const Inst *inst) {
    if (inst->section == SectionSources) return inst->op == OpString;
    if (inst->section != SectionGlobals) return true;
    return inst->op != OpTypeForwardPointer &&
           (op_is_type(inst->op) || op_is_constant(inst->op) || inst->op == OpUndef);
}

// SPIR-V 2.8: other types may not be declared twice, however they are decorated.
static bool decorations_set_apart(const Inst *inst) {
    return !op_is_type(inst->op) || inst->op == OpTypeStruct || op_is_array_type(inst->op) ||
           op_is_pointer_type(inst->op);
}

static Id leader_of(Numbering *numbering, Id id) {
    if (numbering->leaders[id]) return numbering->leaders[id];
    if (ir_op(numbering->module, id) != OpTypePointer) return id;
    numbering->has_assumed = true;
    return numbering->assumed ? numbering->assumed[id] : 0;
}

// The owner of the first key that was equal to the one in hand, which is `owner` if there was none.
static uint32_t file_key(Numbering *numbering, uint32_t owner) {
    Words key = numbering->key, *keys = &numbering->keys;
    size_t size = key.count * sizeof *key.data;
    uint32_t hash = hash_bytes(key.data, size);
    Probe probe = table_probe(&numbering->table, hash);
    for (uint32_t place; (place = probe_next(&probe));) {
        const uint32_t *known = &keys->data[place - 1];
        if (known[KEY_LENGTH] == key.count && memcmp(&known[KEY_WORDS], key.data, size) == 0) return known[KEY_OWNER];
    }
    table_insert(numbering->arena, &numbering->table, hash, keys->count + 1);
    VEC_PUSH(numbering->arena, keys, key.count);
    VEC_PUSH(numbering->arena, keys, owner);
    append_words(numbering->arena, keys, key.data, key.count);
    return owner;
}

static void start_key(Numbering *numbering, const Inst *inst, uint32_t first_operand) {
    Words *key = &numbering->key;
    key->count = 0;
    VEC_PUSH(numbering->arena, key, (uint32_t)inst->count << 16 | inst->op);
    VEC_PUSH(numbering->arena, key, leader_of(numbering, inst->type));
    for (uint32_t i = first_operand; i < inst->count; i++) {
        uint32_t word = inst->operands[i];
        VEC_PUSH(numbering->arena, key, kind_is_id(inst_kinds(inst)[i]) ? leader_of(numbering, word) : word);
    }
}

static Id find_leader(Numbering *numbering, const Inst *inst) {
    Words *notes = &numbering->notes;
    notes->count = 0;
    FOR_EACH_ANNOTATION(note, numbering->module, inst) {
        if (annotation_is_name(note) || !decorations_set_apart(inst)) continue;
        start_key(numbering, note, ANNOTATION_TARGET + 1);
        VEC_PUSH(numbering->arena, notes, file_key(numbering, note->id));
    }
    sort_words(*notes);
    start_key(numbering, inst, 0);
    for (uint32_t i = 0; i < notes->count; i++) {
        if (i == 0 || notes->data[i] != notes->data[i - 1]) VEC_PUSH(numbering->arena, &numbering->key, notes->data[i]);
    }
    return file_key(numbering, inst->id);
}

static void run_round(Numbering *numbering, Id first) {
    Module *module = numbering->module;
    memset(numbering->leaders, 0, module->id_count * sizeof(Id));
    if (numbering->table.count) memset(numbering->table.slots, 0, numbering->table.capacity * sizeof(TableSlot));
    numbering->table.count = numbering->keys.count = 0;
    for (size_t i = 0; i < COUNT_OF(merged_sections); i++) {
        FOR_EACH_INST(inst, module, module->sections[merged_sections[i]]) {
            Id leader = can_merge(inst) ? find_leader(numbering, inst) : inst->id;
            numbering->leaders[inst->id] = inst->id < first ? inst->id : leader;
        }
    }
}

static const Id *find_leaders(Arena *arena, Module *module, Id first) {
    Numbering numbering = {.module = module, .arena = arena, .leaders = NEW_UNSET(arena, Id, module->id_count)};
    size_t size = module->id_count * sizeof(Id);
    run_round(&numbering, first);
    if (!numbering.has_assumed) return numbering.leaders;
    Id *assumed = arena_alloc(arena, size);
    numbering.assumed = assumed;
    for (uint32_t round = 1; round < MOST_ROUNDS; round++) {
        memcpy(assumed, numbering.leaders, size);
        run_round(&numbering, first);
        if (memcmp(assumed, numbering.leaders, size) == 0) return numbering.leaders;
    }
    for (Id id = 0; id < module->id_count; id++) assumed[id] = id;
    run_round(&numbering, first);
    return numbering.leaders;
}

// A pointer is declared forward once, and only before its definition.
static void drop_spare_forward_pointers(Arena *arena, Module *module) {
    Map is_declared = {0};
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (inst->op != OpTypePointer && inst->op != OpTypeForwardPointer) continue;
        uint32_t *seen =
            map_at(arena, &is_declared, inst->op == OpTypePointer ? inst->id : inst->operands[FORWARD_POINTER]);
        if (*seen && inst->op == OpTypeForwardPointer) ir_remove(module, inst);
        *seen = true;
    }
}

// OpCopyLogical demands two types that differ.
static void mend_logical_copies(Module *module, Id first) {
    for (Id id = first; id < module->id_count; id++) {
        Inst *inst = ir_get(module, id);
        if (inst->op == OpCopyLogical && inst->type == ir_type_id(module, inst->operands[0])) inst->op = OpCopyObject;
    }
}

void merge_declarations(Module *module, Id first) {
    Arena *arena = arena_open(module->job);
    const Id *leaders = find_leaders(arena, module, first);
    for (Id id = first; id < module->id_count; id++) {
        if (!leaders[id] || leaders[id] == id) continue;
        Inst *inst = ir_get(module, id), *leader = ir_get(module, leaders[id]);
        if (!leader->annotations) leader->annotations = inst->annotations;
        ir_replace(module, inst, leader->id);
    }
    ir_resolve_from(module, first);
    drop_spare_forward_pointers(arena, module);
    mend_logical_copies(module, first);
    arena_close(arena);
}
