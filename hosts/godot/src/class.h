// Registers classes with Godot, from tables.
#ifndef WEND_GODOT_CLASS_H
#define WEND_GODOT_CLASS_H

#include "variant.h"

#define MAX_PARAMETERS 2

// The first member of each of our objects.
typedef struct Instance {
    GDExtensionObjectPtr object;
} Instance;

typedef struct Virtual {
    const char *name;
    GDExtensionClassCallVirtual function;
} Virtual;

typedef struct Class {
    const char *name;
    const char *parent;
    size_t size;                          // of an instance, which starts as zeros
    void (*destroy)(void *self);          // or null
    GDExtensionClassNotification2 notify; // or null
    const Virtual *virtuals;              // and then one with no name; or null
} Class;

typedef struct Parameter {
    const char *name;
    GDExtensionVariantType type; // NIL is any
    const char *class_name;      // of an object
} Parameter;

typedef struct Method Method;

typedef struct Call {
    const Method *method;
    void *self; // null in a static method
    const Variant *const *arguments;
    size_t count;
} Call;

struct Method {
    const char *name;
    Variant (*function)(const Call *call);
    Parameter result; // it has a name if there is one
    Parameter parameters[MAX_PARAMETERS];
    uint32_t flags;   // GDEXTENSION_METHOD_FLAG_STATIC or _VARARG
    const void *data; // for the function
};

// These keep the class and the method.
void register_class(const Class *class);
void register_method(const Class *class, const Method *method);

// The getter's result names the property. `hint` is one of Godot's PropertyHint.
void register_property(const Class *class, const Method *getter, const Method *setter,
                       uint32_t hint, const char *hint_text);
void register_signal(const Class *class, const char *name, Parameter parameter);
void unregister_class(const Class *class);

Variant new_object(const Class *class);

// Our part of `object`, or null if it is not of that class.
void *instance_in(const Variant *object, const Class *class);

#endif
