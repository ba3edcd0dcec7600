// The extension's entry point.
#include "controls.h"
#include "playback.h"
#include "player.h"
#include "stream.h"

#define NOTIFICATION_ENTER_TREE 10
#define NOTIFICATION_EXIT_TREE 11

// It adds export.gd to the editor, so that the user has no plugin to turn on.
typedef struct Plugin {
    Instance instance;
    Variant exporter;
} Plugin;

static void notify_plugin(void *instance, int32_t what, GDExtensionBool reversed)
{
    (void)reversed;
    Plugin *self = instance;
    if (what == NOTIFICATION_ENTER_TREE) {
        const Variant script =
            CALL(singleton("ResourceLoader"), "load", from_text("res://addons/wend/export.gd"));
        self->exporter = ask(script, "new");
        drop(CALL(from_object(self->instance.object), "add_export_plugin", copy(&self->exporter)));
    } else if (what == NOTIFICATION_EXIT_TREE) {
        drop(CALL(from_object(self->instance.object), "remove_export_plugin", self->exporter));
        self->exporter = NIL;
    }
}

static const Class plugin_class = {.name = "WendEditorPlugin",
                                   .parent = "EditorPlugin",
                                   .size = sizeof(Plugin),
                                   .notify = notify_plugin};

static void initialize(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        register_stream();
        register_playback();
        register_controls();
        register_player();
    } else if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
        const StringName name = string_name(plugin_class.name);
        register_class(&plugin_class);
        godot.editor_add_plugin(&name);
    }
}

static void deinitialize(void *user, GDExtensionInitializationLevel level)
{
    (void)user;
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        unregister_class(&player_class);
        unregister_playback();
        unregister_stream();
    } else if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
        const StringName name = string_name(plugin_class.name);
        godot.editor_remove_plugin(&name);
        unregister_class(&plugin_class);
    }
}

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

EXPORTED GDExtensionBool wend_godot_init(GDExtensionInterfaceGetProcAddress find,
                                         GDExtensionClassLibraryPtr library,
                                         GDExtensionInitialization *initialization)
{
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL,
                                                  initialize, deinitialize};
    return load_godot(find, library);
}
