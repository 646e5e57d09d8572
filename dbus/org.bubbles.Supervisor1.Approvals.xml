<?xml version="1.0" encoding="UTF-8"?>
<node>
  <!-- What bubbles ask of the operator, on the fleet's object. The first answer wins, whether here or on the agent's
       own screen; a later one is refused with Conflict.

       The record: id, address, persona, kind, tool, input, is_dialog, asked_at, decision, decided_by, decided_at,
       reason. "is_dialog" is true if the agent's own screen waits on it, so that it ends with the agent.
         kind "permission"   tool and input are the agent's own
         kind "question"     input.questions[]: question, header, options[].label, options[].description, multiSelect
         kind "plan"         input.plan
         kind "spawn"        input: the persona and the options of Fleet.Spawn
         kind "check"        input: task, title, worker, dir, and checks, the commands that would run there
         kind "land"         input: landing, branch, repo, commit, files, its base, and the checks that would run on it
       "decision" is null while it is open, then "allowed", "denied", "answered" or "closed" (settled on the agent's
       screen, or the agent ended).
  -->
  <interface name="org.bubbles.Supervisor1.Approvals">
    <!-- The open ones, oldest first.
           all (b, false)   the latest 200, decided or not
    -->
    <method name="ListApprovals">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <annotation name="org.bubbles.Repeatable" value="true"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="approvals" type="aa{sv}" direction="out"/>
    </method>

    <!-- Allows it, this once. -->
    <method name="Approve">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="id" type="x" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
    </method>

    <!-- Refuses it.
           reason (s)   told to the agent
    -->
    <method name="Deny">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="id" type="x" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
    </method>

    <!-- Answers a question: one text for each of its questions, which need not be one of the choices. -->
    <method name="Answer">
      <annotation name="org.freedesktop.DBus.Method.Async" value="server"/>
      <arg name="id" type="x" direction="in"/>
      <arg name="answers" type="as" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
    </method>
  </interface>
</node>
