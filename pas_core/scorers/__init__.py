"""Models that propose slots. Nothing here imports torch until a model is loaded or trained."""
