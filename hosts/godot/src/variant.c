#include "variant.h"

#include <stdlib.h>

#define MAX_ARGUMENTS 8

Godot godot;

bool load_godot(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library)
{
    bool found = true;
    godot.library = library;
#define LOAD(type, name)                                                  \
    godot.name = (GDExtensionInterface##type)(void (*)(void))find(#name); \
    found &= godot.name != NULL;
    GODOT_FUNCTIONS(LOAD)
#undef LOAD
    return found;
}

void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory) {
        abort();
    }
    return memory;
}

StringName string_name(const char *literal)
{
    StringName name;
    godot.string_name_new_with_latin1_chars(&name, literal, true);
    return name;
}

Variant from_type(GDExtensionVariantType type, const void *value)
{
    Variant made;
    godot.get_variant_from_type_constructor(type)(&made, (void *)value);
    return made;
}

Variant from_bool(bool value)
{
    return from_type(TYPE(BOOL), &(GDExtensionBool){value});
}

Variant from_int(int64_t value)
{
    return from_type(TYPE(INT), &value);
}

Variant from_float(double value)
{
    return from_type(TYPE(FLOAT), &value);
}

Variant from_text(const char *text)
{
    void *string;
    godot.string_new_with_utf8_chars(&string, text ? text : "");
    const Variant made = from_type(TYPE(STRING), &string);
    godot.variant_get_ptr_destructor(TYPE(STRING))(&string);
    return made;
}

Variant from_object(GDExtensionObjectPtr object)
{
    return from_type(TYPE(OBJECT), &object);
}

Variant new_value(GDExtensionVariantType type)
{
    Variant made;
    godot.variant_construct(type, &made, NULL, 0, &(GDExtensionCallError){0});
    return made;
}

Variant singleton(const char *name)
{
    StringName key;
    godot.string_name_new_with_latin1_chars(&key, name, false);
    const Variant object = from_object(godot.global_get_singleton(&key));
    godot.variant_get_ptr_destructor(TYPE(STRING_NAME))(&key);
    return object;
}

Variant copy(const Variant *value)
{
    Variant made;
    godot.variant_new_copy(&made, value);
    return made;
}

void drop(Variant value)
{
    godot.variant_destroy(&value);
}

void assign(Variant *place, Variant value)
{
    const Variant old = *place;
    *place = value;
    drop(old);
}

static void convert(Variant value, GDExtensionVariantType type, void *result)
{
    godot.get_variant_to_type_constructor(type)(result, &value);
    drop(value);
}

bool to_bool(Variant value)
{
    GDExtensionBool result = false;
    convert(value, TYPE(BOOL), &result);
    return result;
}

int64_t to_int(Variant value)
{
    int64_t result = 0;
    convert(value, TYPE(INT), &result);
    return result;
}

double to_float(Variant value)
{
    double result = 0;
    convert(value, TYPE(FLOAT), &result);
    return result;
}

char *to_text(Variant value)
{
    void *string = NULL;
    godot.variant_stringify(&value, &string);
    drop(value);
    const GDExtensionInt length = godot.string_to_utf8_chars(&string, NULL, 0);
    char *text = allocate((size_t)length + 1);
    godot.string_to_utf8_chars(&string, text, length);
    godot.variant_get_ptr_destructor(TYPE(STRING))(&string);
    return text;
}

GDExtensionObjectPtr object_in(const Variant *value)
{
    GDExtensionObjectPtr object = NULL;
    convert(copy(value), TYPE(OBJECT), &object);
    return object;
}

void put(Variant *dictionary, const char *key, Variant value)
{
    const Variant name = from_text(key);
    godot.variant_set_keyed(dictionary, &name, &value, &(GDExtensionBool){0});
    drop(name);
    drop(value);
}

Variant call_method(Variant self, const char *method, Variant *arguments, size_t count)
{
    GDExtensionConstVariantPtr pointers[MAX_ARGUMENTS];
    for (size_t i = 0; i < count; i++) {
        pointers[i] = &arguments[i];
    }
    StringName name;
    godot.string_name_new_with_latin1_chars(&name, method, false);
    Variant result = NIL;
    GDExtensionCallError error = {0};
    godot.variant_call(&self, &name, pointers, (GDExtensionInt)count, &result, &error);
    if (error.error != GDEXTENSION_CALL_OK) {
        godot.print_error("Wend cannot call this method of Godot's.", method, __FILE__, __LINE__,
                          false);
    }
    for (size_t i = 0; i < count; i++) {
        drop(arguments[i]);
    }
    godot.variant_get_ptr_destructor(TYPE(STRING_NAME))(&name);
    drop(self);
    return result;
}

Variant ask(Variant self, const char *method)
{
    return call_method(self, method, NULL, 0);
}

void call_each_frame(GDExtensionObjectPtr object, const char *method)
{
    const Variant target[] = {from_object(object), from_text(method)};
    Variant callable;
    godot.variant_construct(TYPE(CALLABLE), &callable,
                            (GDExtensionConstVariantPtr[]){&target[0], &target[1]}, 2,
                            &(GDExtensionCallError){0});
    drop(target[0]);
    drop(target[1]);
    drop(CALL(ask(singleton("Engine"), "get_main_loop"), "connect", from_text("process_frame"),
              callable));
}
