<?xml version="1.0" encoding="UTF-8"?>
<node>
  <!-- The tree of one project directory, at /org/bubbles/Supervisor1/fleet/ID.

       A bubble's record: address, persona, parent, state, detail, state_since, provider, type, model, permissions, command, dir,
       node, pid, host_pid, unit, memory_bytes, memory_max, cpu_seconds (since its launch), health (what is wrong, in words),
       kept_awake (why it was not paged out), unread, last_subject (of its newest unread mail to root),
       cost_usd, session_id, previous_session_ids, grant_spawn, sandbox, headless, attention, attention_since,
       conflicts_with (the branches that its worktree conflicts with), created_at.
       From the meter: cost_usd (null until it has cost something), subtree_cost_usd (with all that were ever below it),
       unpriced_tokens (those at an assumed price), context_tokens, context_limit, budget_usd (for its subtree),
       own_budget_usd, and over_budget (says which budget holds it back).

       The option "environment" (as or aay, of NAME=VALUE) is the caller's environment. It is ignored when a bubble calls.
  -->
  <interface name="org.bubbles.Supervisor1.Fleet">
    <!-- The record of Manager.ListFleets for this fleet. -->
    <method name="Describe">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <annotation name="org.bubbles.Repeatable" value="true"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="fleet" type="a{sv}" direction="out"/>
    </method>

    <!-- Changes the fleet's settings, which last.
           permissions (s, "ask")        for new bubbles
           default_model (s, "sonnet")   for new bubbles; "auto" leaves the choice to the agent
           model (s)                     overrides every bubble's from its next launch; "default" clears it
         For each of the rest, "default" restores the default, and "off" or 0 turns it off.
           sleep_after (s, "30m")        how long an agent idles before it is paged out
           awake_limit (x, 40)           how many agents are awake at once
           wait_at_limit (s, "1m")       how long a launch waits for room before it passes that limit
           message_polling (d, 1)        minutes until ordinary mail wakes a sleeper
           stuck_after (s, "15m")        how long a turn may go without a step before it is flagged
           unread_after (s, "20m")       how long mail may lie unread before it is flagged
           context_warning (x, 85)       per cent of a context that is flagged
           memory_ceiling (s)            a size, on the agents of all fleets together; 75% of the machine by default
    -->
    <method name="Configure">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="options" type="a{sv}" direction="in"/>
    </method>

    <!-- Makes a bubble and launches it. Open to root's agent and to a bubble with the spawn grant; where such a request
         needs the operator's approval, the address is empty and "approval" is its id. Otherwise "approval" is 0.
           parent (s)             root by default; for a bubble, itself
           no_parent (b, false)   directly under root
           dir (s)                relative to the parent's, which is the default
           node (s)               one of Nodes.ListNodes, or "auto" for the one with most free memory; this one by default.
                                  Another node uses its own folders and environment.
           repo (s)               a known repository's name, or a path in one; alone, it means its main checkout
           worktree (s)           a branch, whose worktree is made if need be; see Worktrees.CreateWorktree
           from (s)               where a new branch starts; for a bubble's child, the bubble's own branch by default
           provider (s)           one of ListProviders; by default the model's, or "shell" when there is a command
           type (s)               planner, builder or codetalk
           command (as)           a program to run instead of an agent
           model (s)              by default the fleet's default_model, or "auto" for another provider than its
           prompt (s)             the agent's first prompt
           permissions (s)        ask, accept-edits, plan, auto, dont-ask or allow-all; the fleet's by default
           grant_spawn (b, false) it may spawn bubbles under itself; only the operator gives this
           headless (b, false)    drive the agent over its structured protocol, and not its own screen
           sandbox (b, false)     confine it to its folder; always so if its parent or its spawner is confined
           budget (d)             dollars that it and all below it may cost; see Usage.SetBudget
           memory_max (x)         bytes; no cap by default, and none without a user manager
           environment            else the one that the fleet was last started with, else the user manager's
           request_id (s)         a repeat with the same id makes no second bubble
    -->
    <method name="Spawn">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="persona" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="address" type="s" direction="out"/>
      <arg name="approval" type="x" direction="out"/>
    </method>

    <!-- The agents that a spawn can name. Open to every bubble. A record: name, program, path (null if the program is not
         on the PATH), enabled, models (how the names of its models begin), install.
           environment   as for Spawn
    -->
    <method name="ListProviders">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <annotation name="org.bubbles.Repeatable" value="true"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="providers" type="aa{sv}" direction="out"/>
    </method>

    <!-- Bubbles in tree order. A bubble sees itself and its descendants.
           parent (s)       only those below this one
           addresses (as)   only these; any that do not exist are left out
           state (s)        only those in this state
    -->
    <method name="List">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <annotation name="org.bubbles.Repeatable" value="true"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="bubbles" type="aa{sv}" direction="out"/>
    </method>

    <!-- List, as a JSON array. For a large fleet this is several times quicker to carry. -->
    <method name="ListAsJson">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <annotation name="org.bubbles.Repeatable" value="true"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>

    <!-- One bubble. A bubble may ask about itself and its descendants. -->
    <method name="Show">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <annotation name="org.bubbles.Repeatable" value="true"/>
      <arg name="address" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="bubble" type="a{sv}" direction="out"/>
    </method>

    <!-- The model and permissions apply from the next launch; the rest at once.
           persona (s), model (s), permissions (s), grant_spawn (b), memory_max (x; 0 removes the cap)
    -->
    <method name="Edit">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="address" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
    </method>

    <!-- Deletes a bubble and its subtree, never root, and answers once their processes have ended. Their mail and
         conversations are kept, and their addresses are never used again. A parent may delete its descendants.
    -->
    <method name="Delete">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="address" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="deleted" type="as" direction="out"/>
    </method>

    <!-- Launches a bubble that is asleep, stopped or failed, resuming its conversation; "0" starts root's own agent.
         An empty address starts the fleet: the bubbles that were stopped with it, and the agents that have failed.
           environment                 for bubbles that have lost theirs (to a reboot); for the fleet, also for later spawns
           new_environment (b, false)  give it even to bubbles that have one, from their next launch
           keep_failed (b, false)      leave failed agents as they are
    -->
    <method name="Start">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="address" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
    </method>

    <!-- Ends a bubble's processes, and answers once they have ended. Its mail waits until it is started again.
         An empty address stops the fleet.
    -->
    <method name="Stop">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="address" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
    </method>

    <!-- Like Stop, but mail wakes it. A parent may put its descendants to sleep. -->
    <method name="Sleep">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="address" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
    </method>

    <!-- Answers once the bubble is in one of the states, else with TimedOut. A parent may wait for its descendants.
           timeout (d, 20)   seconds, up to a day; mind the caller's own time-out for the call
    -->
    <method name="Wait">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="address" type="s" direction="in"/>
      <arg name="states" type="as" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="bubble" type="a{sv}" direction="out"/>
    </method>

    <!-- Asks for the operator's attention. Any bubble may, for itself.
           address (s)   whose row to mark; the caller's by default
    -->
    <method name="Notify">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="text" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
    </method>

    <!-- Clears the "attention" that a failure or Notify set. -->
    <method name="Dismiss">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="address" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
    </method>

    <!-- The project directory. -->
    <property name="Directory" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>
  </interface>
</node>
