// FluidSynth includes this for g_stat(), which is in glib.h.
