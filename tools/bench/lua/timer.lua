local lap = require "lap"

-- Makes a function that times each of so many calls as a lap.
return function(calls)
  return function(name, call)
    for i = 1, calls do
      call(i)
      lap(name)
    end
  end
end
