bubbles_library(attach . bubbles_common)
target_include_directories(bubbles_attach PUBLIC ${PROJECT_SOURCE_DIR}/cli)
