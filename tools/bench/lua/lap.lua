-- Prints the time since the last lap. vtlua's os.clock counts wall time.
local last = os.clock()

return function(name)
  print(("lap: %.6fs %s"):format(os.clock() - last, name))
  last = os.clock()
end
