bubbles_library(common . fmt::fmt PkgConfig::libutf8proc PkgConfig::libsystemd)
target_link_libraries(bubbles_common PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(bubbles_common PUBLIC ${PROJECT_SOURCE_DIR}/services)
set_source_files_properties(installation.cpp PROPERTIES COMPILE_DEFINITIONS BUBBLES_VERSION="${PROJECT_VERSION}")
