std = "min" -- only what every version of Lua has
max_line_length = 100

-- What Wireshark gives a script.
read_globals = {
  "Dissector", "Field", "Pref", "Proto", "ProtoExpert", "ProtoField",
  "all_field_infos", "base", "expert", "register_postdissector", "report_failure",
  "set_plugin_info",
}
