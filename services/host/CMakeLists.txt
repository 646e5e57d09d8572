bubbles_library(host . bubbles_common PkgConfig::libtsm)
bubbles_program(bubble-host libexec/bubbles bubbles_host)
