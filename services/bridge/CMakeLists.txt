bubbles_library(bridge . bubbles_common)
bubbles_program(bubble-bridge libexec/bubbles bubbles_bridge)
