bubbles_library(bridge . bubbles_common)

# To start quickly the program holds the C++ library. So all that it uses is compiled again, with fmt inside, since the
# shared fmt would load that library anyway.
get_target_property(own bubbles_bridge SOURCES)
set(common channel environment error fd files frame json mcp options paths process providers text unix_socket value
           version)
list(TRANSFORM common REPLACE ".+" "../common/\\0.cpp")
add_library(whole_bridge OBJECT ${own} ${common})
target_link_libraries(whole_bridge PUBLIC bubbles_bridge fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_compile_definitions(whole_bridge PRIVATE BUBBLES_VERSION="${PROJECT_VERSION}")
set_target_properties(whole_bridge PROPERTIES UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)

bubbles_program(bubble-bridge libexec/bubbles whole_bridge bubbles_bridge)
# The sanitizers need the shared one.
target_link_options(bubble-bridge PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-static-libstdc++;-static-libgcc>")
