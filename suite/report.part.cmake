target_sources(suite_module PRIVATE rays/model_names.cpp)
