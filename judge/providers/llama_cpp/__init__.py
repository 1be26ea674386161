"""`local:MODEL`: a model that llama.cpp serves for as long as the run lasts."""
