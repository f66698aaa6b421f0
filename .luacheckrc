-- Lua 5.1, with what vtlua adds to it.
stds.vtlua = { read_globals = { assert = { other_fields = true }, table = { fields = { "pack", "unpack" } } } }
std = "lua51+vtlua"
max_line_length = 160
exclude_files = { "**/.vtlua/**" }

files["**/*_spec.lua"] = { std = "+busted" }
files["**/*_test.lua"] = { std = "+busted" }

-- Definitions declare globals, and functions without bodies.
files["stdlib/definitions"] = { global = false, unused = false, max_line_length = false }
