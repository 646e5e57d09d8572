find_package(GTest REQUIRED)
include(GoogleTest)

# bubbles_test_program(NAME FOLDER SOURCE...). It sits two folders below the build tree's top, as the services do, so
# that client_program() and service_program() find the built programs.
function(bubbles_test_program name folder)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE BUBBLES_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
endfunction()

# unit/FOLDER/*.cpp tests the library bubbles_FOLDER.
file(GLOB unit_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*/*.cpp)
list(TRANSFORM unit_sources REPLACE "^unit/([^/]+)/.*" "\\1" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  if(TARGET bubbles_${folder})
    file(GLOB sources unit/${folder}/*.cpp)
    bubbles_test_program(unit_${folder} unit ${sources})
    target_link_libraries(unit_${folder} PRIVATE bubbles_${folder} GTest::gmock_main)
    gtest_discover_tests(unit_${folder} TEST_PREFIX unit.${folder}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT 300)
  endif()
endforeach()

bubbles_library(test_support support bubbles_common GTest::gmock)
target_include_directories(bubbles_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
agent_version(pinned_claude claude-pinned)
agent_version(pinned_codex codex-pinned)
agent_version(pinned_gemini gemini-pinned)
target_compile_definitions(bubbles_test_support PRIVATE BUBBLES_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                        PINNED_CLAUDE="${pinned_claude}" PINNED_CODEX="${pinned_codex}"
                                                        PINNED_GEMINI="${pinned_gemini}")

# ThreadSanitizer reads this at each start, so it lies where a sandbox sees it.
configure_file(support/known-races ${PROJECT_BINARY_DIR}/libexec/bubbles/known-races COPYONLY)

add_library(e2e_main OBJECT support/main.cpp)
target_link_libraries(e2e_main PUBLIC bubbles_test_support)

# The host is tested from the outside, in a real terminal.
if(TARGET unit_host)
  target_link_libraries(unit_host PRIVATE bubbles_test_support bubbles_attach)
  add_dependencies(unit_host bubble-host bubble-bridge)
endif()

# e2e/AREA_*.cpp is the program e2e_AREA. Each of its tests runs once in each mode.
file(GLOB e2e_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} e2e/*_*.cpp)
list(TRANSFORM e2e_sources REPLACE "^e2e/([^_]+)_.*" "\\1" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
foreach(area ${areas})
  file(GLOB sources e2e/${area}_*.cpp)
  bubbles_test_program(e2e_${area} e2e ${sources})
  target_link_libraries(e2e_${area} PRIVATE e2e_main)
  foreach(mode standalone systemd)
    gtest_discover_tests(e2e_${area} TEST_PREFIX ${mode}.${area}. EXTRA_ARGS --mode=${mode} DISCOVERY_MODE PRE_TEST
                         DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
  endforeach()
endforeach()

add_dependencies(e2e_web web_scenarios)
# Only so that the linter knows how the example is compiled.
add_library(example_bot OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/bot/tally.cpp)
target_link_libraries(example_bot PRIVATE bubbles_client)
# This builds the example against the installed library, which needs the sanitizers' flags if that has them.
target_compile_definitions(e2e_bots PRIVATE BUBBLES_CXX="${CMAKE_CXX_COMPILER}" BUBBLES_CXX_FLAGS="${CMAKE_CXX_FLAGS}")
# For the parsers of both programs.
target_link_libraries(e2e_docs PRIVATE bubbles_monitor)
# It plays a relay that lies, and a peer that does.
target_link_libraries(e2e_net PRIVATE bubbles_net)
add_dependencies(e2e_net bubbles-relay)

# The sanitizers would slow an emulated machine past any patience.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME guest.memory COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/guest/run ${PROJECT_BINARY_DIR})
  set_tests_properties(guest.memory PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800 COST 1000)
endif()

include(second_version.cmake)

add_subdirectory(fuzz)
