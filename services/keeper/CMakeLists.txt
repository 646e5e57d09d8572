bubbles_library(keeper . bubbles_common)
bubbles_program(bubbles-keeper libexec/bubbles bubbles_keeper)
