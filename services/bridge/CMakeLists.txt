bubbles_library(bridge . bubbles_common)

# To start quickly it holds the C++ library. So it is compiled apart, since the shared fmt would load that anyway.
bubbles_program(bubble-bridge libexec/bubbles bubbles_bridge fmt::fmt-header-only nlohmann_json::nlohmann_json)
set(common channel environment error fd files frame json mcp options paths process providers text unix_socket value
           version)
list(TRANSFORM common REPLACE ".+" "../common/\\0.cpp")
get_target_property(own bubbles_bridge SOURCES)
target_sources(bubble-bridge PRIVATE ${own} ${common})
target_compile_definitions(bubble-bridge PRIVATE BUBBLES_VERSION="${PROJECT_VERSION}")
set_target_properties(bubble-bridge PROPERTIES UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
# The sanitizers need the shared one.
target_link_options(bubble-bridge PRIVATE "$<$<NOT:$<CONFIG:Debug>>:-static-libstdc++;-static-libgcc>")
