return { mod = "bin/Marker.dll", sim = "mod.lua", sessions = { default = { client = {} }, headless = { server = {} } } }
