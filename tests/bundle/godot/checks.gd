extends SceneTree
## Plays as a game would, for test_godot.py. Arguments: the name of a function below, and a file for
## the sound of the Master bus. It prints "found" and the JSON of what that function saw.

var capture := AudioEffectCapture.new()
var found := {"events": []}
var music: WendPlayer


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	capture.buffer_length = 60
	AudioServer.add_bus_effect(0, capture)
	await call(arguments[0])
	var sound := capture.get_buffer(capture.get_frames_available())
	FileAccess.open(arguments[1], FileAccess.WRITE).store_buffer(sound.to_byte_array())
	found.rate = AudioServer.get_mix_rate()
	print("found ", JSON.stringify(found))
	for node in root.get_children():
		node.queue_free()
	await wait(0.3)  # for the audio server to let go
	quit()


## The seconds of sound so far. Under load, this falls behind the wall's clock.
func captured() -> float:
	return capture.get_pushed_frames() / AudioServer.get_mix_rate()


func wait(seconds: float) -> void:
	var until := captured() + seconds
	while captured() < until:
		await process_frame


func listen(source: Object) -> void:
	source.event_heard.connect(func(event): found.events.append(event.merged({"captured": captured()})))


func add_player(stream: WendStream) -> void:
	music = WendPlayer.new()
	music.stream = stream
	root.add_child(music)
	listen(music)


func press(key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = true
	root.push_input(event)


func demo() -> void:
	var game: Node = load("res://walk.tscn").instantiate()
	root.add_child(game)
	listen(game.music)
	press(KEY_A)
	await wait(6)
	found.verdict = game.verdict
	found.target = [game.target.x, game.target.y]


func manual() -> void:
	root.add_child(load("res://manual.gd").new())
	await wait(3)


func latency() -> void:
	add_player(WendStream.from_file("res://songs/clicks.yaml"))
	music.stream.extra_latency = 0.4
	music.beat_heard.connect(func(_event): music.tap())
	music.play()
	await wait(4)


func files() -> void:
	add_player(WendStream.from_file("res://songs/é/files.yaml"))
	var thread := Thread.new()
	thread.start(music.stream.prepare)
	found.prepared = thread.wait_to_finish()
	music.play()
	found.scheduled = music.schedule_file("res://songs/é/files.script")
	await music.finished
	found.imported = load("res://songs/é/440.wav").get_class()
	found.unrelated = FileAccess.file_exists("res://secrets.yaml")
	found.excluded = FileAccess.file_exists("res://songs/draft.yaml")


func pause() -> void:
	add_player(WendStream.from_file("res://songs/drone.yaml"))
	music.trim("all", 0.25)
	music.set_param("danger", 0.1 + 0.2)
	music.play()
	await wait(1.2)
	found.danger = [music.get_param("danger")]
	paused = true
	await wait(0.3)
	var events: int = found.events.size()
	found.paused_at = captured()
	found.refused = 0
	for i in 3001:
		found.refused += music.trim("all", i / 3000.0) + music.set_param("danger", i / 3000.0)
	found.beats_in_pause = []
	while captured() < found.paused_at + 1:
		await process_frame
		found.beats_in_pause.append(music.get_state().beat)
	found.events_in_pause = found.events.size() - events
	found.resumed_at = captured()
	paused = false
	await wait(1.2)
	found.danger.append(music.get_param("danger"))
	music.trim("all", 0)
	await wait(0.3)
	music.stop()
	await wait(0.3)
	found.replayed_at = captured()
	music.play()
	await wait(1)


func saves() -> void:
	add_player(WendStream.from_file("res://songs/drone.yaml"))
	music.play()
	music.set_param("mood", "dark")
	music.set_param("alarm", true)
	music.scale("D minor")
	await wait(2.5)
	var saved := music.save()
	found.before = music.get_state()
	music.play()
	found.restored = music.restore(saved)
	await music.load_heard
	found.after = music.get_state()
	found.params = [music.get_param("mood"), music.get_param("alarm"), music.holds("alarm and mood == dark")]


func tunes() -> void:
	add_player(WendStream.from_tune("jig"))
	music.stream.seed = "7"
	music.play()
	await wait(2)
	found.changed = music.change_to(WendStream.from_file("res://songs/clicks.yaml"), "now")
	await music.load_heard


func other_player() -> void:
	var player := AudioStreamPlayer.new()
	player.stream = WendStream.from_file("res://songs/drone.yaml")
	player.pitch_scale = 2
	root.add_child(player)
	player.play(4)
	found.position = player.get_playback_position()
	var playback: WendPlayback = player.get_stream_playback()
	listen(playback)
	found.sent = playback.set_param("danger", 1)
	playback.beat_heard.connect(func(event): if event.beat >= 6: player.stop())
	await wait(2.5)


func mistakes() -> void:
	FileAccess.open("user://wrong.yaml", FileAccess.WRITE).store_string("tracks:\n  lead: {stepz: 0 2}\n")
	add_player(WendStream.from_file("user://wrong.yaml"))
	music.play()
	found.played = music.playing
	found.errors = [music.tap(), WendPlayback.new().tap(), WendStream.new().prepare()]
	found.errors.append(WendStream.from_file("res://nowhere.yaml").prepare())
	music.stream = WendStream.from_file("res://songs/drone.yaml")
	music.play()
	found.errors += [music.set_param("dangr", 1), music.restore("nonsense"), music.change_to(null, "now")]
	found.errors += [music.mute("pad\nstop"), music.mute("pad\rstop")]
	await wait(0.5)
	found.survived = music.playing
