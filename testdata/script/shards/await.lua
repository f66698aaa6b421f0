for _, folder in ipairs(arg) do
  require("vt").eventually(function() return io.open(folder .. "/up") end, { timeout = 60 })
end
