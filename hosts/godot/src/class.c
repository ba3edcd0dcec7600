#include "class.h"

#include <stdlib.h>

#define NOTIFICATION_METHOD_HASH 4023243586
#define NOTIFICATION_POSTINITIALIZE 0
#define PROPERTY_USAGE_DEFAULT 6
#define PROPERTY_USAGE_NIL_IS_VARIANT 131072

// This cannot be called by name: a Variant would take the first reference to a new object, and
// then free it.
static void notify_constructed(GDExtensionObjectPtr object)
{
    const StringName class = string_name("Object");
    const StringName method = string_name("notification");
    godot.object_method_bind_ptrcall(
        godot.classdb_get_method_bind(&class, &method, NOTIFICATION_METHOD_HASH), object,
        (GDExtensionConstTypePtr[]){&(int64_t){NOTIFICATION_POSTINITIALIZE}, &(GDExtensionBool){0}},
        NULL);
}

static GDExtensionObjectPtr create_instance(void *user, GDExtensionBool notify)
{
    static const GDExtensionInstanceBindingCallbacks no_callbacks;
    const Class *class = user;
    const StringName name = string_name(class->name);
    const StringName parent = string_name(class->parent);
    Instance *self = allocate(class->size);
    self->object = godot.classdb_construct_object2(&parent);
    godot.object_set_instance(self->object, &name, self);
    godot.object_set_instance_binding(self->object, user, self, &no_callbacks);
    if (notify) {
        notify_constructed(self->object);
    }
    return self->object;
}

static void free_instance(void *user, GDExtensionClassInstancePtr self)
{
    const Class *class = user;
    if (class->destroy) {
        class->destroy(self);
    }
    free(self);
}

static GDExtensionClassCallVirtual find_virtual(void *user, GDExtensionConstStringNamePtr name,
                                                uint32_t hash)
{
    (void)hash;
    for (const Virtual *each = ((const Class *)user)->virtuals; each && each->name; each++) {
        if (string_name(each->name).opaque == ((const StringName *)name)->opaque) {
            return each->function;
        }
    }
    return NULL;
}

void register_class(const Class *class)
{
    const StringName name = string_name(class->name);
    const StringName parent = string_name(class->parent);
    const GDExtensionClassCreationInfo4 info = {.is_exposed = true,
                                                .notification_func = class->notify,
                                                .create_instance_func = create_instance,
                                                .free_instance_func = free_instance,
                                                .get_virtual_func = find_virtual,
                                                .class_userdata = (void *)class};
    godot.classdb_register_extension_class4(godot.library, &name, &parent, &info);
}

void unregister_class(const Class *class)
{
    const StringName name = string_name(class->name);
    godot.classdb_unregister_extension_class(godot.library, &name);
}

Variant new_object(const Class *class)
{
    return CALL(singleton("ClassDB"), "instantiate", from_text(class->name));
}

void *instance_in(const Variant *object, const Class *class)
{
    GDExtensionObjectPtr pointer = object_in(object);
    return pointer ? godot.object_get_instance_binding(pointer, (void *)class, NULL) : NULL;
}

static size_t count_parameters(const Method *method)
{
    size_t count = 0;
    while (count < MAX_PARAMETERS && method->parameters[count].name) {
        count++;
    }
    return count;
}

static GDExtensionCallError check_arguments(const Call *call)
{
    const size_t wanted = count_parameters(call->method);
    if (call->count < wanted) {
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, (int32_t)wanted};
    }
    if (call->count > wanted && !(call->method->flags & GDEXTENSION_METHOD_FLAG_VARARG)) {
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0,
                                      (int32_t)wanted};
    }
    for (size_t i = 0; i < wanted; i++) {
        const GDExtensionVariantType type = call->method->parameters[i].type;
        if (type != TYPE(NIL) &&
            !godot.variant_can_convert_strict(godot.variant_get_type(call->arguments[i]), type)) {
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, (int32_t)i,
                                          (int32_t)type};
        }
    }
    return (GDExtensionCallError){GDEXTENSION_CALL_OK, 0, 0};
}

static void call_with_variants(void *user, GDExtensionClassInstancePtr self,
                               const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                               GDExtensionVariantPtr result, GDExtensionCallError *error)
{
    const Call call = {user, self, (const Variant *const *)arguments, (size_t)count};
    *error = check_arguments(&call);
    if (error->error == GDEXTENSION_CALL_OK) {
        const Variant value = call.method->function(&call);
        godot.variant_new_copy(result, &value);
        drop(value);
    }
}

// `result` already holds a value of that type.
static void give_result(GDExtensionVariantType type, Variant *value, GDExtensionTypePtr result)
{
    if (type == TYPE(OBJECT)) {
        godot.ref_set_object(result, object_in(value));
    } else if (type == TYPE(NIL)) {
        godot.variant_destroy(result);
        godot.variant_new_copy(result, value);
    } else {
        if (type >= TYPE(STRING)) {
            godot.variant_get_ptr_destructor(type)(result);
        }
        godot.get_variant_to_type_constructor(type)(result, value);
    }
}

// Godot calls this instead where a script's types are known.
static void call_with_types(void *user, GDExtensionClassInstancePtr self,
                            const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result)
{
    Variant values[MAX_PARAMETERS];
    const Variant *pointers[MAX_PARAMETERS];
    const Call call = {user, self, pointers, count_parameters(user)};
    for (size_t i = 0; i < call.count; i++) {
        values[i] = from_type(call.method->parameters[i].type, arguments[i]);
        pointers[i] = &values[i];
    }
    Variant value = call.method->function(&call);
    if (call.method->result.name && result) {
        give_result(call.method->result.type, &value, result);
    }
    drop(value);
    for (size_t i = 0; i < call.count; i++) {
        drop(values[i]);
    }
}

// What a GDExtensionPropertyInfo points to.
typedef struct Names {
    StringName name;
    StringName class_name;
    void *hint_text; // null is the empty string
} Names;

static GDExtensionPropertyInfo describe(Parameter parameter, Names *names)
{
    *names = (Names){string_name(parameter.name ? parameter.name : ""),
                     string_name(parameter.class_name ? parameter.class_name : ""), NULL};
    const uint32_t any = parameter.name && !parameter.type ? PROPERTY_USAGE_NIL_IS_VARIANT : 0;
    return (GDExtensionPropertyInfo){.type = parameter.type,
                                     .name = &names->name,
                                     .class_name = &names->class_name,
                                     .hint_string = &names->hint_text,
                                     .usage = PROPERTY_USAGE_DEFAULT | any};
}

void register_method(const Class *class, const Method *method)
{
    Names names[MAX_PARAMETERS + 1];
    GDExtensionPropertyInfo parameters[MAX_PARAMETERS];
    GDExtensionClassMethodArgumentMetadata metadata[MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < MAX_PARAMETERS; i++) {
        parameters[i] = describe(method->parameters[i], &names[i]);
    }
    GDExtensionPropertyInfo result = describe(method->result, &names[MAX_PARAMETERS]);
    const StringName class_name = string_name(class->name);
    StringName name = string_name(method->name);
    const GDExtensionClassMethodInfo info = {
        .name = &name,
        .method_userdata = (void *)method,
        .call_func = call_with_variants,
        .ptrcall_func = call_with_types,
        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | method->flags,
        .has_return_value = method->result.name != NULL,
        .return_value_info = &result,
        .argument_count = (uint32_t)count_parameters(method),
        .arguments_info = parameters,
        .arguments_metadata = metadata,
    };
    godot.classdb_register_extension_class_method(godot.library, &class_name, &info);
}

void register_property(const Class *class, const Method *getter, const Method *setter,
                       uint32_t hint, const char *hint_text)
{
    register_method(class, getter);
    register_method(class, setter);
    Names names;
    GDExtensionPropertyInfo info = describe(getter->result, &names);
    info.hint = hint;
    godot.string_new_with_utf8_chars(&names.hint_text, hint_text);
    const StringName name = string_name(class->name);
    const StringName get = string_name(getter->name);
    const StringName set = string_name(setter->name);
    godot.classdb_register_extension_class_property(godot.library, &name, &info, &set, &get);
    godot.variant_get_ptr_destructor(TYPE(STRING))(&names.hint_text);
}

void register_signal(const Class *class, const char *name, Parameter parameter)
{
    Names names;
    const GDExtensionPropertyInfo info = describe(parameter, &names);
    const StringName class_name = string_name(class->name);
    const StringName signal = string_name(name);
    godot.classdb_register_extension_class_signal(godot.library, &class_name, &signal, &info, 1);
}
