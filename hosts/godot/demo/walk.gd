extends Node2D
## Each step along a path plays its next note, and stepping in time brings in the band.

const PLACES := {"hall": Vector2(140, 440), "yard": Vector2(660, 440), "tower": Vector2(400, 150)}
## As in walk.yaml: where each path starts and ends, and its number of slots.
const PATHS := {
	"corridor": ["hall", "yard", 6], "stairs": ["yard", "tower", 4], "bridge": ["tower", "hall", 6]
}
const HELP := "Space: step     A: autopilot     S: save     L: load     P: pause"

var walker: Vector2 = PLACES.hall
var target := walker
var flash := 0.0
var verdict := "Step on the beat, or between two beats."
var autopilot := false
var saved := ""
var saved_target := target

@onready var music: WendPlayer = $Music


func _ready() -> void:
	music.beat_heard.connect(func(_event): flash = 1.0)
	music.move_heard.connect(func(event): target = point_on(event.path, event.offset))
	music.judge_heard.connect(show_verdict)
	music.go("yard", "tower", "hall", "loop")


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if event.keycode == KEY_P:
		get_tree().paused = not get_tree().paused
	elif get_tree().paused:
		return
	match event.keycode:
		KEY_SPACE:
			music.tap()
		KEY_A:
			autopilot = not autopilot
			music.auto(autopilot)
		KEY_S:
			saved = music.save()
			saved_target = target
		KEY_L when saved:
			music.restore(saved)
			music.auto(autopilot)
			target = saved_target


func show_verdict(event: Dictionary) -> void:
	verdict = "%s     streak %d     level %d     score %d" % [event.grade, event.streak, event.level, event.score]


func point_on(path: String, offset: float) -> Vector2:
	return PLACES[PATHS[path][0]].lerp(PLACES[PATHS[path][1]], offset / PATHS[path][2])


func _process(delta: float) -> void:
	flash = move_toward(flash, 0.0, 4.0 * delta)
	walker = walker.lerp(target, 1.0 - exp(-20.0 * delta))
	queue_redraw()


func _draw() -> void:
	for path: String in PATHS:
		draw_line(point_on(path, 0), point_on(path, PATHS[path][2]), Color.SLATE_GRAY, 3, true)
		for slot: int in PATHS[path][2]:
			draw_circle(point_on(path, slot), 6, Color.SLATE_GRAY, true, -1, true)
	for place: String in PLACES:
		draw_circle(PLACES[place], 22, Color.STEEL_BLUE, true, -1, true)
		write(place, PLACES[place] + Vector2(0, -36 if place == "tower" else 50))
	draw_circle(walker, 12 + 6 * flash, Color.GOLD, true, -1, true)
	write("Paused" if get_tree().paused else verdict, Vector2(400, 50))
	write(HELP, Vector2(400, 565))


func write(text: String, middle: Vector2) -> void:
	draw_string(ThemeDB.fallback_font, middle - Vector2(400, 0), text, HORIZONTAL_ALIGNMENT_CENTER, 800, 20)
