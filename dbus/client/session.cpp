#include "dbus/client/session.hpp"
