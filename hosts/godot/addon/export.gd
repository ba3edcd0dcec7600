@tool
extends EditorExportPlugin
## Puts Wend's files into an exported game. Godot would leave most of them out, and would replace
## each recording with its own import of it.

const SONGS := ["yaml", "yml", "json"]
## Commands and properties may name these too, so all of them go in.
const OTHERS := ["script", "scl", "kbm", "sf2", "sf3"]

var _added := {}


func _get_name() -> String:
	return "Wend"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_added.clear()
	_add_folder("res://")


# Godot's own copy would be a second one, unless it is an import, which other nodes may play.
func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path in _added and not _is_imported(path):
		skip()


func _add_folder(folder: String) -> void:
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return
	for file in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		if _is_excluded(path):
			continue
		if path.get_extension().to_lower() in OTHERS:
			_add(path)
		elif path.get_extension().to_lower() in SONGS:
			_add_if_song(path)
	for inner in DirAccess.get_directories_at(folder):
		if not inner.begins_with("."):
			_add_folder(folder.path_join(inner))


func _add_if_song(path: String) -> void:
	var stream := WendStream.from_file(path)
	var files := stream.list_files()
	for file: String in files:
		_add(file)
	if files.is_empty() and RegEx.create_from_string("(?m)^tracks *:").search(FileAccess.get_file_as_string(path)):
		stream.prepare()  # prints why
		_warn("%s is left out, since it does not load as a song. The output says why." % path)


func _add(path: String) -> void:
	if path in _added:
		return
	_added[path] = true
	if not path.begins_with("res://") or path.begins_with("res://..") or not FileAccess.file_exists(path):
		_warn("A song names %s, which is not a file of the project. Move it in." % path)
	else:
		add_file(path, FileAccess.get_file_as_bytes(path), false)


func _warn(message: String) -> void:
	get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_WARNING, "Wend", message)


func _is_excluded(path: String) -> bool:
	for filter in get_export_preset().get_exclude_filter().split(",", false):
		if path.matchn(filter.strip_edges()) or path.trim_prefix("res://").matchn(filter.strip_edges()):
			return true
	return false


func _is_imported(path: String) -> bool:
	var settings := ConfigFile.new()
	return settings.load(path + ".import") == OK and settings.get_value("remap", "importer", "") != "keep"
