bubbles_library(host . bubbles_common PkgConfig::libtsm)
bubbles_program(bubble-host libexec/bubbles bubbles_host)
if(BUBBLES_TESTS)
  # The black-box tests run the real programs, and dive through the attach library.
  cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL target_link_libraries unit_host PRIVATE bubbles_test_support bubbles_attach)
endif()
