extends SceneTree
## Prints the JSON of each signal, mixing as fast as it can. Arguments: SONG SCRIPT SEED BARS


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	var stream := WendStream.from_file(arguments[0])
	stream.seed = arguments[2]
	stream.bars = int(arguments[3])
	var playback := stream.instantiate_playback() as WendPlayback
	if not playback or playback.schedule_file(arguments[1]) != OK:
		quit(1)
		return
	playback.event_heard.connect(func(event): print(event.json))
	playback.start()
	while playback.is_playing():
		await process_frame
		playback.mix_audio(1.0, 32768)
	quit()
