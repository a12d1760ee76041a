// Chooses the capabilities and extensions that meet a draft's needs.
#include "binary/decode.h"
#include "builder/draft.h"

typedef struct Enabler {
    const Draft *draft;
    Arena *arena;
    Words capabilities, extensions;          // the instructions to add
    bool has_capability[CAPABILITY_LIMIT];   // declared or implied
    bool has_extension[EXTENSION_COUNT + 1]; // the last is for any that the grammar does not know
} Enabler;

static const Availability *availability_of(Capability capability) {
    return &grammar_enumerant(KindCapability, capability)->availability;
}

static bool is_core(const Enabler *enabler, const Availability *availability) {
    return availability->first_version <= enabler->draft->environment->spirv_version;
}

static void add_extension(Enabler *enabler, Extension extension) {
    if (enabler->has_extension[extension]) return;
    enabler->has_extension[extension] = true;
    const char *name = grammar_extension_names[extension];
    VEC_PUSH(enabler->arena, &enabler->extensions, first_word(OpExtension, 1 + string_words(name)));
    append_string(enabler->arena, &enabler->extensions, name);
}

// Of several that would do, the first of Khronos's own is the one that most drivers have.
static void choose_extension(Enabler *enabler, const Availability *availability) {
    if (is_core(enabler, availability) || !availability->extensions.count) return;
    const uint16_t *choices = &grammar_extensions[availability->extensions.first];
    Extension chosen = choices[0];
    for (uint32_t i = availability->extensions.count; i--;) {
        if (enabler->has_extension[choices[i]]) return;
        if (strstr(grammar_extension_names[choices[i]], "_KHR_")) chosen = choices[i];
    }
    add_extension(enabler, chosen);
}

// The recursion is only as deep as the grammar chains capabilities.
static void mark_capability(Enabler *enabler, Capability capability) {
    enabler->has_capability[capability] = true;
    Range implied = availability_of(capability)->capabilities;
    for (uint32_t i = 0; i < implied.count; i++) mark_capability(enabler, grammar_capabilities[implied.first + i]);
}

static void add_capability(Enabler *enabler, Capability capability) {
    if (enabler->has_capability[capability]) return;
    append_words(enabler->arena, &enabler->capabilities, WORDS(first_word(OpCapability, 2), capability));
    mark_capability(enabler, capability);
    choose_extension(enabler, availability_of(capability));
}

// The first that the version or an extension offers, and that does not make a shader a kernel or the reverse. If there
// is none, the validator will say what is missing.
static void choose_capability(Enabler *enabler, Range range) {
    const uint16_t *choices = &grammar_capabilities[range.first];
    for (uint32_t i = 0; i < range.count; i++) {
        if (enabler->has_capability[choices[i]]) return;
    }
    for (uint32_t i = 0; i < range.count; i++) {
        const Availability *availability = availability_of(choices[i]);
        if (capability_implies(choices[i], enabler->draft->is_kernel ? CapabilityShader : CapabilityKernel)) continue;
        if (!is_core(enabler, availability) && !availability->extensions.count) continue;
        add_capability(enabler, choices[i]);
        return;
    }
}

// Extensions first, so that a capability finds the one that the caller chose.
static void read_declarations(Enabler *enabler) {
    Words words = enabler->draft->sections[SectionExtensions].words;
    for (uint32_t at = 0; at < words.count; at += word_length(words.data[at])) {
        if (word_opcode(words.data[at]) != OpExtension) continue;
        enabler->has_extension[grammar_find_extension((const char *)&words.data[at + 1])] = true;
    }
    words = enabler->draft->sections[SectionCapabilities].words;
    for (uint32_t at = 0; at < words.count; at += word_length(words.data[at])) {
        if (word_opcode(words.data[at]) != OpCapability) continue;
        mark_capability(enabler, words.data[at + 1]);
        choose_extension(enabler, availability_of(words.data[at + 1]));
    }
}

static void meet_needs(Enabler *enabler) {
    const Draft *draft = enabler->draft;
    read_declarations(enabler);
    for (uint32_t i = 0; i < draft->capabilities.count; i++) add_capability(enabler, draft->capabilities.data[i]);
    // What leaves no choice may settle what does.
    for (uint32_t i = 0; i < draft->needs.count; i++) {
        Range choices = draft->needs.data[i]->capabilities;
        if (choices.count == 1) choose_capability(enabler, choices);
    }
    for (uint32_t i = 0; i < draft->needs.count; i++) {
        choose_capability(enabler, draft->needs.data[i]->capabilities);
        choose_extension(enabler, draft->needs.data[i]);
    }
}

void write_capabilities_and_extensions(const Draft *draft, Arena *arena, Words *module) {
    Enabler *enabler = NEW(arena, Enabler);
    enabler->draft = draft;
    enabler->arena = arena;
    if (draft->infers_capabilities) meet_needs(enabler);
    const Words runs[] = {enabler->capabilities, draft->sections[SectionCapabilities].words, enabler->extensions,
                          draft->sections[SectionExtensions].words};
    for (size_t i = 0; i < COUNT_OF(runs); i++) append_words(arena->job->kept, module, runs[i].data, runs[i].count);
}
