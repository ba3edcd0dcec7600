// Godot's values, and calls of its methods by name, so that no generated binding is needed.
//
// A function takes over each Variant that it is given by value, and its caller owns one that it
// returns. A pointer only lends one.
#ifndef WEND_GODOT_VARIANT_H
#define WEND_GODOT_VARIANT_H

#include <gdextension_interface.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

// The functions that are taken from Godot.
#define GODOT_FUNCTIONS(X)                                                              \
    X(ClassdbConstructObject2, classdb_construct_object2)                               \
    X(ClassdbGetMethodBind, classdb_get_method_bind)                                    \
    X(ClassdbRegisterExtensionClass4, classdb_register_extension_class4)                \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)     \
    X(ClassdbRegisterExtensionClassProperty, classdb_register_extension_class_property) \
    X(ClassdbRegisterExtensionClassSignal, classdb_register_extension_class_signal)     \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)              \
    X(EditorAddPlugin, editor_add_plugin)                                               \
    X(EditorRemovePlugin, editor_remove_plugin)                                         \
    X(FileAccessGetBuffer, file_access_get_buffer)                                      \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                 \
    X(GetVariantToTypeConstructor, get_variant_to_type_constructor)                     \
    X(GlobalGetSingleton, global_get_singleton)                                         \
    X(ObjectGetInstanceBinding, object_get_instance_binding)                            \
    X(ObjectMethodBindPtrcall, object_method_bind_ptrcall)                              \
    X(ObjectSetInstance, object_set_instance)                                           \
    X(ObjectSetInstanceBinding, object_set_instance_binding)                            \
    X(PrintError, print_error)                                                          \
    X(PrintWarning, print_warning)                                                      \
    X(RefSetObject, ref_set_object)                                                     \
    X(StringNameNewWithLatin1Chars, string_name_new_with_latin1_chars)                  \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                               \
    X(StringToUtf8Chars, string_to_utf8_chars)                                          \
    X(VariantCall, variant_call)                                                        \
    X(VariantCanConvertStrict, variant_can_convert_strict)                              \
    X(VariantConstruct, variant_construct)                                              \
    X(VariantDestroy, variant_destroy)                                                  \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor)                              \
    X(VariantGetType, variant_get_type)                                                 \
    X(VariantNewCopy, variant_new_copy)                                                 \
    X(VariantSetKeyed, variant_set_keyed)                                               \
    X(VariantStringify, variant_stringify)

typedef struct Godot {
    GDExtensionClassLibraryPtr library;
#define DECLARE(type, name) GDExtensionInterface##type name;
    GODOT_FUNCTIONS(DECLARE)
#undef DECLARE
} Godot;

extern Godot godot;

// False if this Godot lacks one of the functions.
bool load_godot(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

// Large enough for a build of Godot with double precision. All zeros is null.
typedef struct Variant {
    uint64_t opaque[5];
} Variant;

// Equal names have the same pointer.
typedef struct StringName {
    void *opaque;
} StringName;

#define NIL ((Variant){{0}})

// The name is kept until the program ends, and so must `literal` be.
StringName string_name(const char *literal);

Variant from_type(GDExtensionVariantType type, const void *value);
Variant from_bool(bool value);
Variant from_int(int64_t value);
Variant from_float(double value);
Variant from_text(const char *text); // null gives ""
Variant from_object(GDExtensionObjectPtr object);
Variant new_value(GDExtensionVariantType type); // an empty one
Variant singleton(const char *name);
Variant copy(const Variant *value);

bool to_bool(Variant value);
int64_t to_int(Variant value);
double to_float(Variant value);
char *to_text(Variant value);                         // as str() gives it; the caller frees it
GDExtensionObjectPtr object_in(const Variant *value); // or null
void drop(Variant value);
void assign(Variant *place, Variant value);
void put(Variant *dictionary, const char *key, Variant value);

Variant call_method(Variant self, const char *method, Variant *arguments, size_t count);
Variant ask(Variant self, const char *method); // with no arguments
#define CALL(self, method, ...) \
    call_method(self, method, (Variant[]){__VA_ARGS__}, COUNT_OF(((Variant[]){__VA_ARGS__})))
#define CALL_STATIC(class, method, ...)                                                  \
    CALL(singleton("ClassDB"), "class_call_static", from_text(class), from_text(method), \
         __VA_ARGS__)

// Has the scene tree call that method of `object` in each frame, even while it is paused.
void call_each_frame(GDExtensionObjectPtr object, const char *method);

// As calloc(), but like Godot itself it ends the program if there is no memory.
void *allocate(size_t size);

#endif
